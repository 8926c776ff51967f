"""The use cases, each written once. Commands, routes, the Python API and the app call them.

Importing this package is quick: what a use case needs is imported when it first runs.
"""

from .drafters import OnStatus, StrPath, resolve_model
from .opening import open_dictionary
from .project import Project, ReferenceNames
from .requests import ProjectDrafter
from .suggesting import Suggestion, SuggestRun

__all__ = [
    "OnStatus",
    "Project",
    "ProjectDrafter",
    "ReferenceNames",
    "StrPath",
    "SuggestRun",
    "Suggestion",
    "open_dictionary",
    "resolve_model",
]
