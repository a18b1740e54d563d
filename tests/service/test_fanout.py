import asyncio
import json
import socket

from hypothesis import given
from hypothesis import strategies as st

from druide.streams.fanout import FRAME_BACKLOG, KEPT_BACKLOG, TRANSCRIPT_LENGTH, Outbox, TextLog
from druide.streams.rate import RateCap
from druide.wire.results import Spelled
from tests.server import receive


def drain(outbox):
    async def take():
        return [json.loads(message) async for message in outbox]

    outbox.close()
    return asyncio.run(take())


@given(st.lists(st.tuples(st.booleans(), st.integers(1, 700)), max_size=6))
def test_an_unread_outbox_is_bounded_ordered_and_owns_up_to_every_loss(runs):
    outbox = Outbox()
    has_character = [flag for flag, length in runs for _ in range(length)]
    for index, flag in enumerate(has_character):
        outbox.put(str(index), 1) if flag else outbox.put_frame(str(index))
    messages = drain(outbox)
    lost = messages.pop(0) if messages and isinstance(messages[0], dict) else {}
    characters = sum(has_character[index] for index in messages)
    assert messages == sorted(set(messages))
    assert len(messages) <= FRAME_BACKLOG + KEPT_BACKLOG
    assert characters == min(sum(has_character), KEPT_BACKLOG)
    assert characters + lost.get("characters", 0) == sum(has_character)
    assert len(messages) + lost.get("characters", 0) + lost.get("frames", 0) == len(has_character)


def test_a_transcript_keeps_the_newest_characters_and_who_was_followed():
    log = TextLog()
    for seq in range(1, TRANSCRIPT_LENGTH + 11):
        fields = {"starts_word": False, "hand": 3, "start": 0, "end": 0, "score": 1}
        log.add([Spelled(seq=seq, kana="あ", romaji="a", face=1 + seq % 2, **fields)], followed=2)
    assert [one.seq for one in log.read().spelled] == list(range(11, TRANSCRIPT_LENGTH + 11))
    assert log.read(face="followed") == log.read(face=2) != log.read()


@given(st.sampled_from([0.5, 5, 12, 29.97, 30, 100]), st.randoms(use_true_random=True))
def test_a_cap_gives_its_rate_in_spite_of_jitter(max_fps, random):
    cap = RateCap()
    admitted = sum(cap.admits(n / 30 + random.uniform(0, 0.004), max_fps) for n in range(600))
    assert abs(admitted - 20 * min(max_fps, 30)) <= 2


def test_a_client_that_never_reads_loses_old_frames_and_slows_no_one(server, jpeg):
    narrow = socket.socket()
    narrow.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 2048)
    narrow.connect(("127.0.0.1", server.port))
    count = 400  # results of over 1 kB: more than the buffers on the way hold
    with (
        server.socket("/v1/live?id=busy&drop=false") as pusher,
        server.socket(
            "/v1/streams/busy/events", sock=narrow, max_queue=1, ping_interval=None
        ) as slow,
        server.socket("/v1/streams/busy/events") as quick,
    ):
        for index in range(count):
            pusher.send(jpeg)
            assert receive(pusher)["frame"] == receive(quick, "frame")["frame"] == index
        messages = [receive(slow)]
        while messages[-1].get("frame") != count - 1:
            messages.append(receive(slow))
    skipped = sum(message["frames"] for message in messages if message["type"] == "skipped")
    assert skipped == count - sum(message["type"] == "frame" for message in messages) > 0
