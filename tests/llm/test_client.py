import asyncio
import email.utils
import socket
import subprocess
import sys
import time

import pytest

from pointsay.errors import BadInput
from pointsay.llm import ChatClient, client, errors
from tests.llm.server import DROP, HANG, ModelServer, Response, completion, error, tool_call

KEY = "sk-test-1234567890"
PICTURE = {"type": "image_url", "image_url": {"url": "data:image/png;base64,AAAA", "detail": "original"}}
MESSAGES = [{"role": "system", "content": "Be brief."}, {"role": "user", "content": [PICTURE]}]


@pytest.fixture(autouse=True)
def short_pauses(monkeypatch):
    monkeypatch.setattr(client, "FIRST_PAUSE", 0.001)


def ask(server, key=KEY, timeout=60, **options):
    chat = ChatClient(server.url, "m1", key, timeout=timeout)
    return chat.complete(MESSAGES, max_tokens=100, temperature=0, **options)


async def test_a_good_reply_costs_one_request():
    with ModelServer("Hello") as server:
        reply = await ask(server)
    assert (reply.text, reply.tokens_in, reply.tokens_out, reply.requests) == ("Hello", 900, 12, 1)
    [request] = server.requests
    assert request.path == "/v1/chat/completions"
    assert request.headers["authorization"] == f"Bearer {KEY}"
    assert request.body["messages"] == MESSAGES


def gemini_limit(delay):
    details = [{"violations": []}, {"@type": "type.googleapis.com/google.rpc.RetryInfo", "retryDelay": delay}]
    fault = {"code": 429, "message": "You exceeded your current quota.", "details": details}
    return Response([{"error": fault}], 429)


NO_TOOLS = [
    error(400, "registry.ollama.ai/library/qwen2.5vl:7b does not support tools"),
    error(404, "No endpoints found that support tool use. Try disabling it."),
    Response({"message": '"auto" tool choice requires --enable-auto-tool-choice to be set'}, 400),
    error(500, "tools param requires --jinja flag"),
    error(400, "Function calling is not enabled for models/gemma-3-27b-it"),
]
FAULTS = [
    *((reply, errors.NoTools, "does not take the tools", 1) for reply in NO_TOOLS),
    (gemini_limit("41s"), errors.RateLimited, "Wait 41 s", 1),
    (gemini_limit({"odd": 1}), errors.RateLimited, "Wait a moment", 3),
    (error(429, "Your prepayment credits are depleted."), errors.NoCredit, "no credit", 1),
    (
        Response({"error": "Cannot truncate prompt with n_keep (5200) >= n_ctx (4096)"}, 400),
        errors.TooLarge,
        "context length",
        1,
    ),
    *(
        (error(404, message), errors.RequestRefused, "privacy or provider settings", 1)
        for message in (
            "No endpoints found matching your data policy (Free model training)",
            "0 endpoints out of 1 requested are available matching your guardrail restrictions and data policy.",
        )
    ),
    (error(401, f"Incorrect API key provided: {KEY}"), errors.WrongKey, "did not accept the key", 1),
    (Response([{"error": {"message": "API key not valid."}}], 400), errors.WrongKey, "accept the key", 1),
    (error(403, "Forbidden"), errors.WrongKey, "denied access", 1),
    (error(404, "The model `m1` does not exist"), errors.UnknownModel, 'no model "m1"', 1),
    (error(400, "m1 is not a valid model ID"), errors.UnknownModel, 'no model "m1"', 1),
    (Response("404 page not found", 404), errors.WrongAddress, "most end in /v1", 1),
    (Response("<html>Welcome</html>"), errors.WrongAddress, "not JSON", 1),
    (Response({"status": "ok"}), errors.WrongAddress, "not a chat completion", 1),
    (error(404, "No endpoints found that support image input"), errors.NoVision, "cannot see", 1),
    (error(400, "image_url is only supported by certain models."), errors.NoVision, "cannot see", 1),
    (error(500, "image input is not supported"), errors.NoVision, "cannot see", 1),
    (error(402, "Payment required"), errors.NoCredit, "no credit", 1),
    (error(429, "Over quota", code="insufficient_quota"), errors.NoCredit, "no credit", 1),
    (error(429, "Slow down"), errors.RateLimited, "too many requests", 3),
    (error(429, "Slow down", headers={"Retry-After": 900}), errors.RateLimited, "Wait 900 s", 1),
    (Response("<html>Bad gateway</html>", 502), errors.ServerFault, "HTTP 502", 3),
    (error(200, "Provider went away"), errors.ServerFault, "Provider went away", 3),
    (error(200, "Top up", code=402), errors.NoCredit, "no credit", 1),
    (Response({"choices": [{"error": {"message": "Overheated"}}]}), errors.ServerFault, "Overheated", 3),
    (error(400, "Unknown field", param="seed"), errors.RequestRefused, 'parameter "seed"', 1),
    (error(400, "Too long", code="context_length_exceeded"), errors.TooLarge, "context length", 1),
    (completion(None), errors.EmptyReply, "empty reply", 3),
    (Response({"choices": []}), errors.EmptyReply, "empty reply", 3),
    (Response({"choices": [7], "usage": "lots"}), errors.EmptyReply, "empty reply", 3),
    (completion("Let me", finish_reason="length"), errors.CutOffReply, "cut off", 3),
    (DROP, errors.ServerFault, "dropped the connection", 3),
]


@pytest.mark.parametrize(("reply", "kind", "words", "requests"), FAULTS)
async def test_each_fault_has_its_own_error(reply, kind, words, requests):
    with ModelServer(reply) as server, pytest.raises(kind, match=words) as caught:
        await ask(server)
    assert len(server.requests) == requests
    assert KEY not in str(caught.value)
    assert "<html>" not in str(caught.value)


async def test_an_endless_reply_is_not_read_to_its_end(monkeypatch):
    monkeypatch.setattr("pointsay.llm.transport.MAX_REPLY_BYTES", 1000)
    with ModelServer("word " * 1000) as server, pytest.raises(errors.WrongAddress, match="it sent over"):
        await ask(server)


async def test_an_absent_server_is_told_at_once():
    with socket.socket() as ours:  # bound but not listening, so nothing else can be there
        ours.bind(("127.0.0.1", 0))
        chat = ChatClient(f"127.0.0.1:{ours.getsockname()[1]}/v1", "m1")
        with pytest.raises(errors.Unreachable, match="Start the server"):
            await chat.complete(MESSAGES, max_tokens=10)


async def test_a_hung_server_meets_the_time_limit():
    with ModelServer(HANG) as server, pytest.raises(errors.NoAnswerInTime, match=r"within 0\.5 s"):
        await ask(server, timeout=0.5)
    assert len(server.requests) <= 1


async def test_cancelling_closes_the_socket():
    with ModelServer(HANG) as server:
        task = asyncio.ensure_future(ask(server))
        await asyncio.to_thread(server.arrivals.get, timeout=60)
        task.cancel()
        with pytest.raises(asyncio.CancelledError):
            await task
        assert server.hung_up.wait(30)


@pytest.mark.parametrize("as_date", [False, True])
async def test_retry_after_is_waited_out(as_date):
    def limited(request):
        wait = email.utils.formatdate(time.time() + 2, usegmt=True) if as_date else 0.3
        return error(429, "Slow down", headers={"Retry-After": wait})

    with ModelServer(limited, "Hello") as server:
        assert (await ask(server)).requests == 2
    assert server.requests[1].time - server.requests[0].time >= 0.3


async def test_a_wait_named_in_the_body_is_waited_out():
    with ModelServer(gemini_limit("0.3s"), "Hello") as server:
        assert (await ask(server)).requests == 2
    assert server.requests[1].time - server.requests[0].time >= 0.3


async def test_a_cut_off_reply_gets_more_tokens():
    with ModelServer(completion("", finish_reason="length"), "Hello") as server:
        reply = await ask(server)
    assert [request.body["max_tokens"] for request in server.requests] == [100, 400]
    assert (reply.text, reply.tokens_in) == ("Hello", 1800)


async def test_refused_parameters_are_mended_and_stay_mended():
    def fussy(request):
        body = request.body
        if "max_tokens" in body:
            return error(400, "Use 'max_completion_tokens' instead.", param="max_tokens")
        if "temperature" in body:
            return error(400, "Only the default is supported.", param="temperature")
        if b"original" in request.raw:
            return error(400, "Invalid value", param="messages[1].content[0].image_url.detail")
        if body["messages"][0]["role"] == "system":
            return error(400, "Developer instruction is not enabled for this model")
        return f"{body['max_completion_tokens']} {request.text}"

    with ModelServer(fussy) as server:
        chat = ChatClient(server.url, "m1")
        for requests in (5, 6):
            reply = await chat.complete(MESSAGES, max_tokens=100, temperature=0, tries=1)
            assert (reply.text, len(server.requests)) == ("100 Be brief.", requests)
    assert PICTURE["image_url"]["detail"] == "original"


async def test_mending_ends_when_it_does_not_help():
    with ModelServer(error(400, "Bad temperature")) as server, pytest.raises(errors.RequestRefused):
        await ask(server)
    assert len(server.requests) == 2


async def test_tool_calls_and_odd_content_are_read():
    listed = completion([{"type": "text", "text": "Hel"}, {"text": "lo"}], reasoning="Hm")
    with ModelServer(tool_call("computer", {"action": "wait"}), listed) as server:
        first, second = await ask(server, tools=[{"type": "function"}]), await ask(server)
    assert server.requests[0].body["tools"] == [{"type": "function"}]
    assert (first.tool_calls[0].name, first.tool_calls[0].arguments) == ("computer", '{"action": "wait"}')
    assert first.message["tool_calls"][0]["id"] == first.tool_calls[0].id
    assert (second.text, second.reasoning) == ("Hello", "Hm")


async def test_nothing_meant_for_openai_reaches_another_host(monkeypatch):
    for name in ("API_KEY", "ADMIN_KEY", "ORG_ID", "PROJECT_ID"):
        monkeypatch.setenv(f"OPENAI_{name}", "private")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "Authorization: Bearer private\nX-Team: private")
    with ModelServer("Hello") as server:
        await ask(server, key=None)
    assert "private" not in str(server.requests[0].headers)


@pytest.mark.parametrize(
    ("address", "key"),
    [
        ("https://api.openai.com/v1", "private"),
        ("http://api.openai.com/v1", ""),
        ("https://api.openai.com.test", ""),
    ],
)
def test_only_openai_is_given_its_variable(monkeypatch, address, key):
    monkeypatch.setenv("OPENAI_API_KEY", "private")
    assert ChatClient(address, "m1", "EMPTY")._key == key  # read, as a test must not send it


async def test_pictures_follow_no_redirect_and_no_proxy_from_this_machine(monkeypatch):
    with ModelServer("Hello") as elsewhere:
        monkeypatch.setenv("http_proxy", elsewhere.origin)
        monkeypatch.setenv("no_proxy", "")
        moved = Response("", 307, {"Location": f"{elsewhere.url}/chat/completions"})
        with ModelServer(moved) as server, pytest.raises(errors.WrongAddress, match="307"):
            await ask(server)
    assert not elsewhere.requests


async def test_the_model_list_leaves_out_models_that_cannot_see():
    blind = {"id": "text-only", "architecture": {"input_modalities": ["text"]}}
    with ModelServer(models=Response({"data": [{"id": "b"}, blind, {"id": "A"}, 3]})) as server:
        assert await ChatClient(server.url, "").list_models() == ["A", "b"]
    with ModelServer(models=error(401, "No")) as server, pytest.raises(errors.WrongKey, match="needs a key"):
        await ChatClient(server.url, "").list_models()


def test_a_key_that_cannot_be_sent_is_refused_unquoted():
    with pytest.raises(BadInput) as caught:
        ChatClient("localhost:1/v1", "m1", "sk-abc\ndéf")
    assert "sk-abc" not in str(caught.value)


def test_one_client_serves_several_loops_and_imports_the_sdk_on_another_thread():
    script = """
import asyncio, sys, threading
from pointsay.llm import ChatClient
threads = set()
sys.addaudithook(lambda event, args: event == "import" and args[0].startswith(("openai", "httpx"))
                 and threads.add(threading.current_thread().name))
chat = ChatClient(sys.argv[1], "m1")
print([asyncio.run(chat.complete([], max_tokens=9)).text for _ in range(2)], threads)
"""
    with ModelServer("one", "two") as server:
        done = subprocess.run([sys.executable, "-c", script, server.url], capture_output=True, text=True)
    assert (done.stdout.strip(), done.stderr) == ("['one', 'two'] {'pointsay-model'}", "")
