"""A real server on a free loopback port, round an engine that the test controls."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from types import SimpleNamespace

import httpx
import pytest

from lexiplug import Corpus, Dictionary, Draft, Result
from lexiplug.client.registry import read_token
from lexiplug.drafting.types import ScoredSense
from lexiplug.server.listener import Listener
from lexiplug.server.service import Service

TEXT = """She ran the shop for many years. The river runs past the old mill.
They watched him run. Long ago the miller sold <b>flour</b> at the old mill.
"""


class Job:
    def __init__(self, request):
        self.request, self.steps, self.search = request, 0, SimpleNamespace(done=False)


class Task:
    def __init__(self, request):
        self.request, self.generation, self.attempts = request, Job(request), [self]

    @property
    def done(self):
        return self.generation.search.done


class Batch(list):
    def __init__(self, engine):
        self.engine = engine

    def add(self, job):
        if len(self) >= self.engine.room:
            raise RuntimeError("CUDA out of memory.")
        self.append(job)
        self.engine.largest = max(self.engine.largest, len(self))

    def remove(self, job):
        self[:] = [each for each in self if each is not job]

    def step(self):
        time.sleep(0.002)
        if any(job.request.usage.headword == "crash" for job in self):
            raise ValueError("a fault in the model")
        for job in list(self):
            job.steps += 1
            if job.steps >= 3 and job.request.usage.source not in self.engine.held:
                job.search.done = True
                self.remove(job)


class Engine:
    """Needs three steps a request, and never finishes one whose `source` is in `held`."""

    name, languages, batch_size = "fake", ("en",), 4

    def __init__(self):
        self.held, self.prepared, self.room, self.largest = {"held"}, [], 100, 0

    def new_batch(self):
        return Batch(self)

    def prepare(self, request):
        if request.usage.headword == "unreadable":
            raise ValueError("a fault in the encoder")
        self.prepared.append(request)
        return Task(request)

    def try_again(self, task):
        return None

    def partial(self, task):
        return ["so far" + "." * min(task.generation.steps, 3)]

    def result(self, task):
        usage = task.request.usage
        if usage.headword == "nothing":
            return Result(usage, (), self.name, "No draft passed the checks.")
        texts = (f"draft {n + 1} of {usage.form}" for n in range(task.request.count))
        senses = tuple(ScoredSense(sense, 0.9) for sense in task.request.senses)
        best = senses[0] if senses else None
        source = best and best.sense.source
        drafts = tuple(Draft(text, 0.5, "verb", ("w",), source) for text in texts)
        return Result(usage, drafts, self.name, reference=best, senses=senses)


@pytest.fixture
def until():
    def wait(condition):
        deadline = time.monotonic() + 30
        while not condition():
            assert time.monotonic() < deadline, "waited in vain"
            time.sleep(0.01)

    return wait


@pytest.fixture
def model_folder(tmp_path):
    folder = tmp_path / "fake"
    folder.mkdir()
    (folder / "config.json").write_text("{}")
    (folder / "weights.safetensors").write_bytes(b"weights")
    return folder


@pytest.fixture
def start(model_folder):
    """Starts a server, which is stopped after the test if the test does not stop it."""
    with ExitStack() as servers:

        def start(dictionaries=None, max_queue=256, trust=True, **listening):
            stack, engine = servers.enter_context(ExitStack()), Engine()
            listener = stack.enter_context(closing(Listener("127.0.0.1", 0, **listening)))
            service = Service(
                engine,
                dictionaries or {},
                model_folder=model_folder,
                device="cpu",
                max_queue=max_queue,
            )
            token = read_token(listener.token_path)
            http = httpx.Client(
                base_url=listener.url,
                headers={"Authorization": f"Bearer {token}"},
                trust_env=False,
                verify=trust,
                timeout=60,
            )
            stack.enter_context(http)
            pool = stack.enter_context(ThreadPoolExecutor(32))
            stack.enter_context(listener.answering(service))
            worker = threading.Thread(target=service.work)
            worker.start()
            stack.callback(worker.join)
            stack.callback(service.stopping.set)

            def ask(headword="run", context="She ran the shop.", **more):
                body = {"headword": headword, "context": context, "lang": "en"} | more
                return http.post("/v1/drafts", json=body)

            return SimpleNamespace(
                url=listener.url,
                port=listener.port,
                token=token,
                token_path=listener.token_path,
                http=http,
                engine=engine,
                health=service.health,
                ask=ask,
                ask_later=lambda *args, **more: pool.submit(ask, *args, **more),
                stop=stack.close,
            )

        yield start


@pytest.fixture
def server(start):
    return start()


@pytest.fixture
def house(tmp_path):
    (tmp_path / "mill.txt").write_text(TEXT)
    with Dictionary.open(tmp_path / "house.db", create=True, lang="en") as dictionary:
        Corpus(dictionary).add([tmp_path / "mill.txt"], lang="en")
        yield dictionary


@pytest.fixture
def library(house, start):
    """A server with a dictionary."""
    return start({"house": house})
