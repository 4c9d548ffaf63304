"""Record the screen during a replay, and keep the video if the flow fails."""

from __future__ import annotations

from collections.abc import Callable

import cv2

from agent.events import Result
from agent.session import Session
from devices.errors import UsageError
from devices.keyboard import BULLETS
from devices.screen import Screen
from tasks.runs import Run, read_run
from tasks.video import write_video


def filmed(session: Session, play: Callable[[], Result], has_failed: Callable[[Result], bool]) -> Result:
    """Call `play`, with a video if the settings ask for one. No trouble with the video changes the result."""
    if not session.settings.video:
        return play()
    recording = session.phone.record_screen()
    try:
        result = play()
    finally:
        clips = recording.stop()
    refusal = f"The phone refused screenrecord ({recording.refusal})." if recording.refusal else ""
    if refusal:
        session.notify(refusal)
    if has_failed(result):
        try:
            run = read_run(result.folder)
            video = write_video(run, clips, hide=bool(session.parameters.known.names) or _shows_a_password(run))
            video.note = f"{refusal} {video.note}".strip()
            session.record.header.video = video
            session.record.save_header()
            session.notify(f"Its video is {result.folder / video.file}")
        except (UsageError, OSError, cv2.error) as error:
            session.notify(f"No video was kept. {error}")
    return result


def _shows_a_password(run: Run) -> bool:
    """Whether a password field held something. The run's screens show dots there, but the phone's may not have."""
    dumps = (file.read_bytes() for file in run.folder.glob("screens/*.xml"))
    nodes = (node for xml in dumps if b'password="true"' in xml for node in Screen(None, xml).nodes)
    return any(node.password and node.text and not node.text.strip(BULLETS) for node in nodes)
