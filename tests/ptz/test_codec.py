"""The expected bytes are from Sony's manuals and from independent clients."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from druide.ptz.simulator.device import Device
from druide.ptz.visca import commands as c
from druide.ptz.visca import sony
from druide.ptz.visca.replies import (
    Ack,
    Addressed,
    Answer,
    Cleared,
    Completion,
    Fault,
    NetworkChange,
    Refusal,
    Splitter,
    encode,
    parse,
)
from tests.ptz.stage import D100

hexa = bytes.fromhex


@pytest.mark.parametrize(
    ("address", "body", "expected"),
    [
        (8, c.ADDRESS_SET, "88 30 01 FF"),
        (8, c.IF_CLEAR, "88 01 00 01 FF"),
        (1, c.IF_CLEAR, "81 01 00 01 FF"),
        (1, c.cancel(2), "81 22 FF"),
        (1, c.drive(5, 3), "81 01 06 01 05 03 02 01 FF"),
        (1, c.drive(-5, 3), "81 01 06 01 05 03 01 01 FF"),
        (1, c.drive(5, -3), "81 01 06 01 05 03 02 02 FF"),
        (7, c.drive(-24, 0), "87 01 06 01 18 01 01 03 FF"),
        (1, c.stop("head"), "81 01 06 01 01 01 03 03 FF"),
        (1, c.move((-1440, 360), (24, 20)), "81 01 06 02 18 14 0F 0A 06 00 00 01 06 08 FF"),
        (2, c.move((1440, -360), (24, 20)), "82 01 06 02 18 14 00 05 0A 00 0F 0E 09 08 FF"),
        (1, c.move((-1, 1), (1, 1), relative=True), "81 01 06 03 01 01 0F 0F 0F 0F 00 00 00 01 FF"),
        (1, c.HOME, "81 01 06 04 FF"),
        (1, c.ACTIONS["reset"], "81 01 06 05 FF"),
        (1, c.limit((720, 144), upper_right=True), "81 01 06 07 00 01 00 02 0D 00 00 00 09 00 FF"),
        (1, c.limit(None, upper_right=False), "81 01 06 07 01 00 07 0F 0F 0F 07 0F 0F 0F FF"),
        (1, c.lens_drive("zoom", 4), "81 01 04 07 23 FF"),
        (1, c.stop("zoom"), "81 01 04 07 00 FF"),
        (1, c.zoom_to(0x4000), "81 01 04 47 04 00 00 00 FF"),
        (1, c.SETTINGS["autofocus"].command(True), "81 01 04 38 02 FF"),
        (1, c.SETTINGS["white_balance"].command("indoor"), "81 01 04 35 01 FF"),
        (1, c.SETTINGS["red_gain"].command(0xA5), "81 01 04 43 00 00 0A 05 FF"),
        (1, c.preset("store", 0), "81 01 04 3F 01 00 FF"),
        (1, c.preset("recall", 5), "81 01 04 3F 02 05 FF"),
        (1, c.SETTINGS["power"].command(True), "81 01 04 00 02 FF"),
        (1, c.position_inquiry().body, "81 09 06 12 FF"),
        (1, c.ZOOM.body, "81 09 04 47 FF"),
        (1, c.SETTINGS["autofocus"].inquiry.body, "81 09 04 38 FF"),
    ],
)
def test_commands(address, body, expected):
    assert c.packet(address, body) == hexa(expected)


@pytest.mark.parametrize(
    ("packet", "event"),
    [
        ("88 30 02 FF", Addressed(1)),
        ("88 30 08 FF", Addressed(7)),
        ("88 01 00 01 FF", Cleared()),
        ("90 41 FF", Ack(1, 1)),
        ("90 51 FF", Completion(1, 1)),
        ("B0 42 FF", Ack(3, 2)),
        ("90 60 02 FF", Refusal(1, 0, Fault.SYNTAX)),
        ("90 60 03 FF", Refusal(1, 0, Fault.BUFFER_FULL)),
        ("90 61 41 FF", Refusal(1, 1, Fault.NOT_EXECUTABLE)),
        ("A0 38 FF", NetworkChange()),
        ("90 07 7D 01 04 00 FF", None),
    ],
)
def test_replies(packet, event):
    assert parse(hexa(packet)) == event


def test_answers():
    assert c.unpack_position(parse(hexa("90 50 0F 0A 06 00 00 01 06 08 FF")).data) == (-1440, 360)
    assert c.unpack(parse(hexa("90 50 04 00 00 00 FF")).data) == 16384
    assert c.unpack(hexa("08 04 00 00")) == 0x8400
    assert c.SETTINGS["autofocus"].read(parse(hexa("90 50 02 FF")).data) is True


@pytest.mark.parametrize(
    ("packet", "replies"),
    [
        ("81 01 04 38 FF", "90 60 02 FF"),
        ("81 01 04 08 02 FF", "90 61 41 FF"),
        ("81 01 04 38 02 FF", "90 41 FF 90 51 FF"),
        ("81 09 04 38 FF", "90 50 02 FF"),
        ("81 01 00 01 FF", "90 50 FF"),
        ("81 22 FF", "90 62 05 FF"),
        ("81 01 06 01 00 00 03 03 FF", "90 60 02 FF"),
    ],
)
def test_the_simulator_answers_as_the_manual_says(packet, replies):
    said = []
    Device(D100).handle(hexa(packet)[1:-1], 0, said.append)
    assert b"".join(map(encode, said)) == hexa(replies)


def test_sony_framing():
    session, home = sony.Session(), c.packet(1, c.HOME)
    assert session.outgoing(home)[0] == hexa("02 00 00 01 00 00 00 00 01")
    assert session.incoming(hexa("02 01 00 01 00 00 00 00 01")) == b""
    eighth = [session.outgoing(home) for _ in range(7)][-1]
    assert eighth == [hexa("01 00 00 05 00 00 00 08 81 01 06 04 FF")]
    assert session.incoming(hexa("01 11 00 03 00 00 00 08 90 41 FF")) == hexa("90 41 FF")
    assert sony.wrap(hexa("81 09 04 00 FF"), 0) == hexa("01 10 00 05 00 00 00 00 81 09 04 00 FF")
    assert session.incoming(hexa("02 00 00 02 00 00 00 09 0F 01")) == b""
    assert [sony.decode(each)[:2] for each in session.outgoing(home)] == [(0x200, 0), (0x100, 1)]


@given(st.integers(-(2**19), 2**19 - 1), st.integers(-(2**15), 2**15 - 1))
def test_positions_of_five_nibbles(pan, tilt):
    assert c.unpack_position(c.pack_position((pan, tilt), (5, 4)), (5, 4)) == (pan, tilt)


addresses, sockets = st.integers(1, 7), st.integers(0, 2)
nibbles = st.lists(st.integers(0, 15), min_size=1, max_size=13).map(bytes)
replies = st.lists(
    st.builds(Ack, addresses, sockets)
    | st.builds(Completion, addresses, sockets)
    | st.builds(Answer, addresses, nibbles)
    | st.builds(Refusal, addresses, sockets, st.integers(0, 0x7F))
)


def read(stream, cuts=()):
    splitter, edges = Splitter(), [0, *sorted(cuts), None]
    chunks = (stream[start:end] for start, end in zip(edges, edges[1:], strict=False))  # noqa: RUF007
    return [parse(packet) for chunk in chunks for packet in splitter.feed(chunk)]


@given(replies, st.lists(st.integers(0, 80)))
def test_split_and_merged_replies_read_the_same(sent, cuts):
    assert read(b"".join(map(encode, sent)), cuts) == sent


@given(st.binary(max_size=200), replies, st.lists(st.integers(0, 200)))
def test_noise_spoils_at_most_the_reply_that_it_runs_into(noise, sent, cuts):
    events = read(noise + b"".join(map(encode, sent)), cuts)
    assert events[len(events) - len(sent[1:]) :] == sent[1:]


@given(st.binary(max_size=30))
def test_any_datagram_is_survived(data):
    assert data.endswith(sony.Session().incoming(data))


@given(st.sampled_from([c.DRIVE, c.ABSOLUTE, c.LIMIT, c.PRESET, b"\1\4", b""]), nibbles)
def test_the_simulator_answers_any_message(verb, data):
    said = []
    Device(D100).handle(verb + data, 0, said.append)
    assert said
