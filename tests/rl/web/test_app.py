import random
import shutil
import socket
import threading
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest

from rl.runs.model import load_model
from rl.store import folders
from rl.web import minimax_answers
from rl.web.answers import Answers
from rl.web.hosts import host_allowed
from tests.plain_games import has_line
from tests.rl.web.serving import serving

JSON = {"Content-Type": "application/json"}


def connect(url):
    return httpx.Client(base_url=url, trust_env=False, timeout=120, verify=False)  # plain HTTP needs no certificates


def ask(client, path, /, **question):
    return client.post(f"api/{path}", json=question).raise_for_status().json()


@pytest.fixture
def client(tictactoe_url):
    with connect(tictactoe_url) as client:
        yield client


def test_a_won_position_has_its_line_and_no_moves(client):
    assert ask(client, "position", moves=[1, 4, 2, 5, 3]) == {
        "to_play": 1,
        "players": [0, 1, 0, 1, 0, 1],
        "turns": [0, 1, 0, 1, 0, 1],
        "chances": {},
        "played": ["1", "4", "2", "5", "3"],
        "legal": [],
        "labels": {},
        "outcome": 1,
        "cells": [1, 1, 1, 2, 2, 0, 0, 0, 0],
        "last": [2],
        "won": [0, 1, 2],
    }


@pytest.mark.parametrize(
    ("path", "body", "status", "reason"),
    [
        ("search", b"", 400, "Invalid JSON"),
        ("search", b'{"moves": [1', 400, "Invalid JSON"),
        ("search", b'{"moves": "\xff"}', 400, "Invalid JSON"),
        ("search", b"[" * 5000, 400, "Invalid JSON"),
        ("search", b"[]", 400, "object"),
        ("search", b"{}", 400, "moves: Field required"),
        ("search", b'{"moves": "152"}', 400, "moves"),
        ("search", b'{"moves": [true]}', 400, "moves.0"),
        ("search", b'{"moves": [1.5]}', 400, "moves.0"),
        ("search", b'{"moves": [-1]}', 400, "moves.0"),
        ("search", b'{"moves": [99999999999999999999]}', 400, "moves.0"),
        ("search", b'{"moves": [], "sims": 5}', 400, "sims"),
        ("search", b'{"moves": [], "simulations": -1}', 400, "simulations"),
        ("search", b'{"moves": [], "simulations": NaN}', 400, "simulations"),
        ("search", b'{"moves": [], "simulations": 10001}', 400, "limit is 10,000"),
        ("search", b'{"moves": [], "checkpoint": 123456}', 400, "none for iteration 123456"),
        ("search", b'{"moves": [], "checkpoint": "../config.toml"}', 400, "checkpoint"),
        ("search", b'{"moves": [1, 4, 2, 5, 3]}', 400, "already over"),
        ("exact", b'{"moves": [1, 4, 2, 5, 3]}', 400, "already over"),
        ("exact", b'{"moves": [], "effort": 3}', 400, "effort"),
        ("tree", b'{"moves": [1], "path": [1]}', 400, "move number 2 is illegal"),
        ("tree", b'{"moves": [], "path": [0]}', 400, "0 cannot be played"),
        ("tree", b'{"moves": [], "simulations": 10001}', 400, "limit is 10,000"),
        ("tree", b'{"moves": [1, 4, 2, 5, 3]}', 400, "already over"),
        ("simulation", b'{"moves": [], "number": 0}', 400, "number"),
        ("simulation", b'{"moves": [], "number": 1, "simulations": 10001}', 400, "limit is 10,000"),
        ("simulation", b'{"moves": [], "number": 1, "checkpoint": 123456}', 400, "none for iteration"),
        ("position", b'{"moves": [0]}', 400, "0 cannot be played"),
        ("position", b'{"moves": [10]}', 400, "10 cannot be played"),
        ("position", b'{"moves": [5, 5]}', 400, "move number 2 is illegal"),
        ("position", b'{"moves": [1, 4, 2, 5, 3, 6]}', 400, "already over"),
        ("position", b'{"moves": []}' + b" " * 2**16, 413, "64 KiB"),
        ("position", [b" " * 2**12] * 17, 413, "64 KiB"),  # in chunks, with no length declared
        ("read", b'{"text": "b2b2"}', 400, "move number 2 is illegal"),
        ("read", b'{"text": "X../.../..."}', 400, "not a board"),
        ("nothing", b"{}", 404, "Not Found"),
        ("about", b"{}", 405, "Not Allowed"),
    ],
    ids=lambda value: str(value)[:40],
)
def test_a_bad_request_gets_a_reason_and_the_server_plays_on(client, path, body, status, reason):
    response = client.post(f"api/{path}", content=body, headers=JSON)
    assert response.status_code == status
    assert reason in response.json()["error"]
    assert ask(client, "search", moves=[1, 4, 2, 5])["move"] == 3


def test_a_body_that_a_form_could_send_is_refused(client):
    response = client.post("api/search", content=b'{"moves": []}', headers={"Content-Type": "text/plain"})
    assert (response.status_code, "application/json" in response.json()["error"]) == (415, True)


def test_broken_http_and_abandoned_requests_do_not_stop_the_server(client):
    address = client.base_url.host, client.base_url.port
    with socket.create_connection(address) as garbled, socket.create_connection(address) as stalled:
        stalled.sendall(b"POST /api/search HTTP/1.1\r\nHost: localhost\r\nContent-Length: 50\r\n\r\n{")
        garbled.sendall(b"hello\r\n\r\n")
        assert garbled.recv(100).startswith(b"HTTP/1.1 400")
        assert ask(client, "search", moves=[1])["move"] == 5
    assert ask(client, "search", moves=[1])["move"] == 5


@pytest.mark.parametrize("path", ["static/page.js", "app.py", "%2e%2e/app.py", "config.toml"])
def test_no_request_names_a_file(client, path):
    assert client.get(path).status_code == 404


def test_the_page_may_load_nothing_from_elsewhere(client):
    assert client.get("").headers["Content-Security-Policy"].startswith("default-src 'self';")


def test_another_host_is_refused(client):
    for path in ("", "api/about"):
        response = client.get(path, headers={"Host": "games.example"})
        assert (response.status_code, "Host" in response.json()["error"]) == (400, True)


@pytest.mark.parametrize(
    ("header", "on_loopback", "on_every_address"),
    [
        ("127.0.0.1:8765", True, True),
        ("LocalHost", True, True),
        ("[::1]:80", True, True),
        ("192.0.2.7:8765", False, True),
        ("[2001:db8::7]", False, True),
        ("Laptop.local:8765", False, True),
        ("games.example", False, False),
        ("localhost.games.example", False, False),
        ("127.0.0.1:80@games.example", False, False),
        ("", False, False),
    ],
)
def test_which_hosts_name_this_server(monkeypatch, header, on_loopback, on_every_address):
    monkeypatch.setattr(socket, "gethostname", lambda: "laptop")
    assert (host_allowed(header, "127.0.0.1"), host_allowed(header, "0.0.0.0")) == (on_loopback, on_every_address)


def play_at_random(client, number):
    """A game on a board of the test's own. Gives the moves, the server's thoughts, and the outcome for X."""
    chance, board, moves, thoughts = random.Random(number), [[0] * 3 for _ in range(3)], [], []
    while free := [cell for cell in range(1, 10) if cell not in moves]:
        player = len(moves) % 2
        if player == number % 2:
            moves.append(chance.choice(free))
        else:
            thoughts.append(ask(client, "search", moves=moves))
            assert thoughts[-1]["move"] in set(free) - set(ask(client, "exact", moves=moves)["mistakes"])
            moves.append(thoughts[-1]["move"])
        board[(moves[-1] - 1) // 3][(moves[-1] - 1) % 3] = player + 1
        outcome = 1 - 2 * player if has_line(board, 3, player + 1) else 0 if len(moves) == 9 else None
        position = ask(client, "position", moves=moves)
        assert (position["cells"], position["outcome"]) == (sum(board, []), outcome)
        if outcome is not None:
            break
    return moves, thoughts, outcome


@pytest.mark.slow
def test_twenty_games_at_once_go_as_they_do_alone(client, tictactoe_url):
    everyone = threading.Barrier(20)

    def play(number):
        with connect(tictactoe_url) as own:
            everyone.wait()
            return play_at_random(own, number)

    with ThreadPoolExecutor(20) as pool:
        together = list(pool.map(play, range(20)))
    assert together == [play_at_random(client, number) for number in range(20)]
    assert all(outcome != 1 - 2 * (number % 2) for number, (*_, outcome) in enumerate(together))


def test_a_reply_depends_on_the_position_alone(client):
    alone = ask(client, "search", moves=[1, 5])
    ask(client, "search", moves=[1])
    assert ask(client, "search", moves=[1, 5]) == alone
    assert sum(option["visits"] for option in alone["options"]) == 50


def test_a_request_for_another_server_is_refused(client, connect4_url):
    with connect(connect4_url) as other:
        identities = [each.get("api/about").json()["identity"] for each in (client, other)]
    replies = [client.post("api/position", json={"moves": []}, headers={"Nought-Identity": i}) for i in identities]
    assert [reply.status_code for reply in replies] == [200, 409]


def test_the_trees_root_is_the_search_and_a_path_leads_below_it(client):
    thought, root = ask(client, "thought", moves=[1]), ask(client, "tree", moves=[1])["node"]
    assert [each["visits"] for each in root["options"]] == [each["visits"] for each in thought["options"]]
    below = ask(client, "tree", moves=[1], path=[5])
    assert below["position"]["cells"] == [1, 0, 0, 0, 2, 0, 0, 0, 0]
    first_visit = 1  # which made the node, and went no further
    assert below["node"]["visits"] == max(each["visits"] for each in root["options"]) - first_visit
    assert ask(client, "tree", moves=[1], path=[5, 9], simulations=1)["node"] is None


def test_a_path_is_led_through_forced_moves(connect4_url):
    with connect(connect4_url) as client:
        question = {"moves": [1, 7, 1, 7], "simulations": 2000}
        threat = ask(client, "tree", **question, path=[1])
        assert threat["path"] == [{"move": 1, "forced": False}, {"move": 1, "forced": True}]
        assert ask(client, "tree", **question, path=[1, 1]) == threat
        assert ask(client, "tree", **question, path=[1, 2])["node"] is None


def test_the_simulations_add_up_to_the_search(client):
    steps = [ask(client, "simulation", moves=[1], simulations=12, number=number) for number in range(1, 14)]
    assert steps.pop() == {"choices": [], "leaf": None}
    first_moves = [step["choices"][0]["move"] for step in steps]
    options = ask(client, "thought", moves=[1], simulations=12)["options"]
    assert [first_moves.count(each["move"]) for each in options] == [each["visits"] for each in options]


def test_a_stuck_solver_does_not_hold_up_play(tictactoe_run, monkeypatch):
    stuck, release, make_solver = threading.Event(), threading.Event(), minimax_answers.solver_for

    def slow_solver(game):
        stuck.set()
        release.wait()
        return make_solver(game)

    monkeypatch.setattr(minimax_answers, "solver_for", slow_solver)
    server = Answers(load_model(tictactoe_run), 50, "first")
    with serving(server) as url, connect(url) as client, ThreadPoolExecutor(6) as pool:
        try:
            waiting = [pool.submit(ask, client, "exact", moves=[1]) for _ in range(6)]
            assert stuck.wait(60)
            assert ask(client, "search", moves=[1])["move"] == 5
            assert ask(client, "position", moves=[1, 5])["last"] == [4]
            assert not any(answer.done() for answer in waiting)
        finally:
            release.set()
        assert [answer.result()["value"] for answer in waiting] == [0] * 6


def test_each_checkpoint_answers_as_its_file_does_and_a_damaged_one_says_so(tictactoe_run, tmp_path):
    run = shutil.copytree(tictactoe_run, tmp_path / "run")
    snapshots = folders.checkpoints(run, folders.SNAPSHOT)
    first, second, *_ = snapshots
    snapshots[second].write_bytes(b"PK")
    alone = Answers(load_model(shutil.copy(snapshots[first], tmp_path / "first.pt")), 5, "first")
    assert alone.about()["checkpoints"] == [0]
    with serving(Answers(load_model(run), 5, "first")) as url, connect(url) as client:
        assert client.get("api/about").json()["checkpoints"] == list(snapshots)
        newest = ask(client, "search", moves=[1])
        untrained = ask(client, "search", moves=[1], checkpoint=first)
        assert (
            untrained["options"] == list(alone.searches.search([1], None, None, None)["options"]) != newest["options"]
        )
        assert "damaged" in client.post("api/search", json={"moves": [], "checkpoint": second}).json()["error"]
        assert ask(client, "search", moves=[1]) == newest
