"""The use cases, each written once. Commands, routes, the API and the app call them."""
