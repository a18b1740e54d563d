"""The state machine, fed by hand."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from druide.ptz.visca import commands
from druide.ptz.visca.chain import Chain
from druide.ptz.visca.station import RefusedError, Request, SilentError
from tests.ptz.stage import STOP

TRAVEL = commands.move((100, 0), (1, 1))
DONE = "90 41 FF 90 51 FF"


class Talk:
    def __init__(self):
        self.chain, self.time = Chain(), 0.0
        self.station = self.chain.attach(1)
        self.expect(STOP, DONE)
        self.expect(commands.stop("zoom"), DONE)

    def expect(self, body, reply="", after=0.0):
        self.time += after
        assert self.chain.next_packet(self.time) == (body and commands.packet(1, body))
        self.chain.receive(bytes.fromhex(reply), self.time)

    def submit(self, *arguments):
        self.station.submit(request := Request(*arguments))
        return request


@pytest.fixture
def talk():
    return Talk()


def test_completions_may_come_in_any_order_and_amid_an_inquiry(talk):
    move, zoom, ask = map(talk.submit, (TRAVEL, commands.zoom_to(9), commands.ZOOM))
    talk.expect(TRAVEL, "90 41 FF")
    talk.expect(zoom.body, "90 42 FF")
    talk.expect(ask.body, "90 52 FF")
    assert (move.completed, zoom.completed, ask.replied) == (False, True, False)
    talk.expect(None, "90 50 00 00 00 09 FF 90 51 FF")
    assert (move.completed, commands.unpack(ask.answer)) == (True, 9)


@pytest.mark.parametrize(
    "reply", ["90 60 02 FF", "90 61 41 FF", "90 41 FF 90 61 41 FF", "90 60 77 FF"]
)
def test_a_refusal_is_charged_to_its_command(talk, reply):
    request = talk.submit(TRAVEL)
    talk.expect(TRAVEL, reply)
    assert isinstance(request.error, RefusedError)


@pytest.mark.parametrize("reply", ["90 50 FF", "90 51 FF"])
def test_a_completion_needs_no_ack(talk, reply):
    request = talk.submit(TRAVEL)
    talk.expect(TRAVEL, reply)
    assert request.completed


def test_an_answer_of_the_wrong_shape_is_asked_for_again(talk):
    request = talk.submit(commands.ZOOM)
    talk.expect(request.body, "90 50 00 00 09 FF 90 50 00 00 90 09 FF")
    talk.expect(request.body, "90 50 00 00 00 09 FF", after=0.4)
    assert commands.unpack(request.answer) == 9


def test_after_buffer_full_the_newest_wish_is_sent(talk):
    talk.station.drive("head", commands.drive(1, 0), until=9)
    talk.expect(commands.drive(1, 0))
    for speed in (2, 3, 4):
        talk.station.drive("head", commands.drive(speed, 0), until=9)
        talk.expect(None)
    talk.expect(None, "90 60 03 FF")
    talk.expect(commands.drive(4, 0), "90 60 03 FF", after=0.05)
    talk.expect(commands.drive(4, 0), DONE, after=0.05)
    talk.expect(None, after=1)
    talk.expect(STOP, after=9)


def test_stop_frees_both_sockets_when_they_are_full(talk):
    talk.station.stop()
    talk.expect(STOP, "90 60 03 FF")
    talk.expect(commands.cancel(1), "90 61 04 FF")
    talk.expect(commands.cancel(2), "90 62 04 FF")
    talk.expect(STOP, DONE)


def test_a_late_ack_is_not_taken_for_that_of_stop(talk):
    talk.station.drive("head", commands.drive(9, 0), until=9)
    talk.expect(commands.drive(9, 0))
    talk.station.rest("head")
    talk.expect(STOP, DONE, after=0.07)
    talk.expect(STOP, DONE)
    talk.expect(None)


def test_a_move_whose_ack_was_lost_is_not_repeated_after_stop(talk):
    talk.submit(TRAVEL, ("head",))
    talk.expect(TRAVEL)
    talk.station.stop()
    talk.time += 1
    sent = []
    while packet := talk.chain.next_packet(talk.time):
        sent.append(packet[1:-1])
        talk.chain.receive(bytes.fromhex(DONE), talk.time)
    assert sent[0] == STOP
    assert TRAVEL not in sent


def test_silence_fails_what_waits_and_leaves_only_stop(talk):
    requests = [talk.submit(commands.HOME) for _ in range(5)]
    sent = [talk.chain.next_packet(time / 2) for time in range(10)]
    assert all(isinstance(request.error, SilentError) for request in requests)
    assert sent[-3:] == [commands.packet(1, STOP)] * 3


def test_a_network_change_renumbers_the_chain_and_stops_it():
    chain, sent = Chain(daisy=True), []
    chain.attach(1)
    for _ in range(2):
        sent.clear()
        while packet := chain.next_packet(0):
            sent.append(packet[1:-1])
            echo = b"\x88\x30\x02\xff" if sent[-1] == commands.ADDRESS_SET else packet
            chain.receive(echo if packet[0] == 0x88 else bytes.fromhex(DONE), 0)
        assert sent[-4:-1] == [commands.ADDRESS_SET, commands.IF_CLEAR, STOP]
        chain.receive(bytes.fromhex("90 38 FF"), 0)


FRAGMENTS = ["90 41 FF", "90 52 FF", "90 60 03 FF", "90 61 41 FF", "90 50 01", "FF", "90", "88 30"]


@given(st.lists(st.sampled_from([*FRAGMENTS, "drive", "move", "ask", "stop"]), max_size=60))
def test_whatever_was_said_before_a_sound_camera_ends_stopped(script):
    talk, requests = Talk(), []
    for step in script:
        if step == "drive":
            talk.station.drive("head", commands.drive(3, 0), talk.time + 0.5)
        elif step == "stop":
            talk.station.stop()
        elif step in FRAGMENTS:
            talk.chain.receive(bytes.fromhex(step), talk.time)
        elif talk.station.online:
            requests.append(
                talk.submit(*([TRAVEL, ("head",)] if step == "move" else [commands.ZOOM]))
            )
        talk.chain.next_packet(talk.time)
        talk.time += 0.04
    talk.station.stop()
    talk.time += 1
    commanded = []
    for tick in range(200):
        if packet := talk.chain.next_packet(talk.time + tick / 10):
            commanded += [packet[1:-1]] if packet[1:3] == b"\1\6" else []
            reply = "90 50 00 00 00 00 FF" if packet[1] == 9 else DONE
            talk.chain.receive(bytes.fromhex(f"FF {reply}"), talk.time + tick / 10)
    assert set(commanded) == {STOP}
    assert not talk.station.stopping
    assert all(request.replied for request in requests)
