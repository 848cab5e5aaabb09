"""A task in Windows' Task Scheduler. It is called every hour, and on waking."""

import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory
from xml.sax.saxutils import escape

from papertide.app.maintenance.schedule.base import ScheduledJob, call, succeeds

_TASK = """\
<?xml version="1.0" encoding="UTF-16"?>
<Task version="1.2" xmlns="http://schemas.microsoft.com/windows/2004/02/mit/task">
  <RegistrationInfo><Description>Papertide's daily run</Description></RegistrationInfo>
  <Triggers>
    <TimeTrigger>
      <StartBoundary>{first}</StartBoundary>
      <Repetition><Interval>PT1H</Interval></Repetition>
    </TimeTrigger>
  </Triggers>
  <Settings>
    <MultipleInstancesPolicy>IgnoreNew</MultipleInstancesPolicy>
    <DisallowStartIfOnBatteries>false</DisallowStartIfOnBatteries>
    <StopIfGoingOnBatteries>false</StopIfGoingOnBatteries>
    <StartWhenAvailable>true</StartWhenAvailable>
  </Settings>
  <Actions>
    <Exec><Command>{program}</Command><Arguments>{arguments}</Arguments></Exec>
  </Actions>
</Task>
"""


def files(job: ScheduledJob) -> dict[str, str]:
    python, *arguments = job.command
    program = python.replace("python.exe", "pythonw.exe")  # It opens no window.
    task = _TASK.format(
        first=job.first.isoformat(),
        program=escape(f'"{program}"'),
        arguments=escape(subprocess.list2cmdline(arguments)),
    )
    return {job.name: task}


def install(job: ScheduledJob) -> None:
    with TemporaryDirectory() as folder:
        path = Path(folder) / "task.xml"
        path.write_text(files(job)[job.name], encoding="utf-16")
        call("schtasks", "/Create", "/F", "/TN", job.name, "/XML", str(path))


def is_active(job: ScheduledJob) -> bool:
    return succeeds("schtasks", "/Query", "/TN", job.name)


def remove(job: ScheduledJob) -> None:
    if is_active(job):
        call("schtasks", "/Delete", "/F", "/TN", job.name)
