"""Watching a server that stays up, with its workers."""

import time

import psutil

_LOOK = 0.15  # seconds


def _family(pid: int) -> list[psutil.Process]:
    parent = psutil.Process(pid)
    return [parent, *parent.children(recursive=True)]


def cpu_seconds(pid: int) -> float:
    return sum(sum(each.cpu_times()[:2]) for each in _family(pid))


def wait_until_idle(pid: int) -> None:
    while True:
        before = cpu_seconds(pid)
        time.sleep(_LOOK)
        if cpu_seconds(pid) == before and all(each.status() == psutil.STATUS_SLEEPING for each in _family(pid)):
            return
