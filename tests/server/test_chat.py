"""The OpenAI-style route, through the official client."""

import openai
import pytest

SHOP = "She ran the shop."


@pytest.fixture
def client(library):
    direct = openai.DefaultHttpxClient(trust_env=False)
    with openai.OpenAI(
        base_url=f"{library.url}/v1", api_key=library.token, http_client=direct, max_retries=0
    ) as client:
        yield client


def ask(client, content, model="fake", **more):
    messages = [{"role": "system", "content": "Be brief."}, {"role": "user", "content": content}]
    return client.chat.completions.create(model=model, messages=messages, **more)


def test_each_choice_is_a_draft(client):
    assert [model.id for model in client.models.list()] == ["fake"]
    answer = ask(client, f"run: {SHOP}", "gpt-4o", n=2, temperature=0.2, max_tokens=5)
    assert answer.model == "fake"
    assert [(c.index, c.message.content, c.finish_reason) for c in answer.choices] == [
        (0, "draft 1 of ran", "stop"),
        (1, "draft 2 of ran", "stop"),
    ]


def test_a_stream_adds_up_to_the_same_answer(client):
    messages = [{"role": "user", "content": [{"type": "text", "text": f"run: {SHOP}"}]}]
    with client.chat.completions.stream(model="fake", messages=messages) as stream:
        [choice] = stream.get_final_completion().choices
    assert (choice.message.content, choice.finish_reason) == ("draft 1 of ran", "stop")


def test_questions_are_read_as_people_and_tools_write_them(client, library):
    given_in = "He gave in at last in May."
    questions = {
        f"Word: run\nSentence: {SHOP}": ("run", SHOP),
        f"Write a definition.\n**Headword:** run\n**Context:** “{SHOP}”\nBe brief.": ("run", SHOP),
        f"word: run, sentence: {SHOP}": ("run", SHOP),
        f'{{"headword": "run", "context": "{SHOP}"}}': ("run", SHOP),
        f"run\n{SHOP}": ("run", SHOP),
        f'Define "run" in: {SHOP}': ("run", SHOP),
        f'Define "run" in {SHOP}': ("run", SHOP),
        f"Define 'run' as used in this sentence: '{SHOP}' Answer in one line.": ("run", SHOP),
        f'What does "run" mean in "{SHOP}"?': ("run", SHOP),
        f'In "{SHOP}", what does "run" mean?': ("run", SHOP),
        f"Define the word run in the sentence: {SHOP}": ("run", SHOP),
        f"define run in {SHOP}": ("run", SHOP),
        'Define "run" in: He said "run" and left.': ("run", 'He said "run" and left.'),
        'run: He said "stop" and ran.': ("run", 'He said "stop" and ran.'),
        f"Define give in in {given_in}": ("give in", given_in),
        f"give in: {given_in}": ("give in", given_in),
        "She **ran** the shop.": ("run", SHOP),
        "Define river.": ("river", "The river runs past the old mill."),
        'What does "river" mean?': ("river", "The river runs past the old mill."),
    }
    read = {}
    for question in questions:
        ask(client, question)
        usage = library.engine.prepared[-1].usage
        read[question] = (usage.headword, usage.context)
    assert read == questions


def test_a_reason_is_never_passed_off_as_a_definition(client):
    [choice] = ask(client, "nothing: There is nothing here.").choices
    assert (choice.message.content, choice.message.refusal) == (None, "No draft passed the checks.")
    for question in ["Tell me a joke about my two cats and their three toys.", "", "x" * 9000]:
        with pytest.raises(openai.BadRequestError):
            ask(client, question)
    with pytest.raises(openai.BadRequestError, match="No form of “river”"):
        ask(client, f"river: {SHOP}")  # and no corpus line in its place
    with pytest.raises(openai.BadRequestError, match="plain text"):
        ask(client, f"run: {SHOP}", response_format={"type": "json_object"})
    with pytest.raises(openai.NotFoundError, match="only the model 'fake'"):
        ask(client, f"run: {SHOP}", "standard")
    with pytest.raises(openai.AuthenticationError):
        ask(client.with_options(api_key="sk-other"), f"run: {SHOP}")
    with pytest.raises(openai.APIError, match="The model failed"):
        list(ask(client, "crash: A crash.", stream=True))
