"""`druide`, with workers that send one recorded result 30 times a second for each stream."""

import heapq
import os
import random
import threading
import time

from druide.streams import messages, workers

STAGES = dict.fromkeys(["decode", "wait", "analyse", "serialise"], 0.0)


class ReplayHost:
    def __init__(self, report):
        self._report = report
        self._due = [(time.monotonic(), -1, 0)]  # (when, stream or -1 for the heartbeat, frame)
        self._opened = []
        threading.Thread(target=self._play, daemon=True).start()

    def handle(self, number, command):
        if isinstance(command, messages.Open):
            self._opened.append(command.key)

    def _play(self):
        rest = os.environ["REPLAYED_RESULT"][1:]
        while True:
            while self._opened:
                heapq.heappush(
                    self._due, (time.monotonic() + random.random(), self._opened.pop(), 0)
                )
            when, key, frame = self._due[0]
            if (early := when - time.monotonic()) > 0:
                time.sleep(early)
            heapq.heapreplace(self._due, (when + (0.5 if key < 0 else 1 / 30), key, frame + 1))
            if key < 0:
                self._report(messages.Heartbeat(time.monotonic()))
                continue
            text = f'{{"type":"frame","frame":{frame},"decoded_at":{time.time()},{rest}'
            progress = messages.Progress(next_frame=frame + 1)
            self._report(
                messages.Analysed(key, text, (640, 480), [], progress, time.monotonic(), STAGES)
            )


if __name__ == "__main__":
    from druide.cli.main import app

    workers.HOST = "tests.benchmarks.replay:ReplayHost"
    app()
