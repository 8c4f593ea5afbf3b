"""A study's folder. Each replication is appended to its journal when it ends, so an interrupted study resumes."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from bridge.codec import decode, encode
from bridge.errors import InputError
from bridge.events import Action
from bridge.project import Project

from ..folders import CLOSE_IT, FolderLock, check_replaceable, writing
from ..model import REVISION
from ..results import made_again, other_model, remade_beside
from ..results.run_files import REPORT, write_json
from ..tables import write_actions, write_csv
from ..tables.text import write_bytes
from . import wording
from .causes import causes_in
from .comparison import finish_curve, summarise_causes
from .gev import Gev, fit
from .replication import Replication, Task
from .summary import FORMAT_VERSION, summarise_study
from .travel import summarise_travel, travel_charts

JOURNAL, SITE = "study.jsonl", "site.blend"
MOST_REPLICATIONS = 100_000
SAMPLED_SEEDS = 5
"""How many seeds are run again with sampled travel, unless the user says otherwise."""
_RESULTS = ("replications.csv", "summary.json", REPORT)
_WRITTEN = (SITE, "actions.csv", *_RESULTS)


@dataclass(frozen=True)
class _Format:
    """The only field that the header of a newer format is sure to have."""

    format_version: int


@dataclass(frozen=True)
class _JournalHeader(_Format):
    digest: str
    model_revision: int = 1


def folder_for_this_model(path: Path) -> tuple[Path, str]:
    """Return the folder in which to make a study or comparison, and what to tell the user if that is not `path`.

    Replications by two revisions of the model are never mixed, so a folder of another revision is left as it is.
    """
    for journal in [path / JOURNAL] if (path / JOURNAL).exists() else _journals_of_plans(path):
        with suppress(ValueError, OSError), journal.open("rb") as lines:  # `StudyFolder` says what is wrong with it
            header = decode(lines.readline(), _JournalHeader)
            if header.format_version <= FORMAT_VERSION and header.model_revision != REVISION:
                return remade_beside(path), made_again(path, header.model_revision, remade_beside(path))
    return path, ""


def _journals_of_plans(path: Path) -> list[Path]:
    """Return the journals of a comparison, whose plans' folders are named "1-base" and so on."""
    return sorted(path.glob(f"[0-9]*-*/{JOURNAL}"))


class StudyFolder:
    """The replications of `seeds`, and the first `sampled` of them again with sampled travel.

    The first `causes` of them are also run without each cause of delay.
    `digest` stands for all that decides a run but its seed. A folder never mixes the runs of two digests.
    It is locked until `close`.
    """

    def __init__(
        self,
        path: Path,
        project: Project,
        script: Sequence[Action],
        digest: str,
        seeds: range,
        sampled: int = 0,
        causes: int = 0,
    ) -> None:
        self.path, self.project = path, project
        self._script, self._seeds, self._sampled = script, seeds, seeds[:sampled]
        self._without = [Task(seed, without=cause) for cause in causes_in(project) for seed in seeds[:causes]]
        self._journal = path / JOURNAL
        header = _JournalHeader(FORMAT_VERSION, digest, REVISION)
        with ExitStack() as unless_opened:
            self._lock = unless_opened.enter_context(FolderLock(path))
            if not self._journal.exists():
                if taken := [name for name in _WRITTEN if (path / name).exists()]:
                    raise InputError(f"{path} is not a study's folder, and a study would replace its {taken[0]}")
                write_bytes(self._journal, f"{encode(header)}\n".encode())
            self._done = {each.task: each for each in self._read(header)}
            write_actions(path / "actions.csv", project, script)
            unless_opened.pop_all()

    def close(self) -> None:
        self._lock.release()

    @property
    def replications(self) -> list[Replication]:
        """Return the finished replications with routed travel, in order of seed."""
        return [self._done[task] for task in map(Task, self._seeds) if task in self._done]

    @property
    def fitted(self) -> bool:
        """Return whether the first replication is done. The tasks with sampled travel follow from it."""
        return Task(self._seeds[0]) in self._done

    def tasks(self) -> list[Task]:
        """Return every task that is known so far, whether it is done or not."""
        gev = self._gev() if self.fitted and self._sampled else None
        return [*map(Task, self._seeds), *self._without, *(Task(seed, gev) for seed in self._sampled if gev)]

    def is_done(self, task: Task) -> bool:
        return task in self._done

    def add(self, replication: Replication) -> None:
        advice = "The study can be resumed once that is put right"
        with writing(self._journal, advice), self._journal.open("a", encoding="utf-8", newline="\n") as journal:
            journal.write(encode(replication) + "\n")
        self._done[replication.task] = replication

    def write_results(self) -> dict[str, Any]:
        """Write the study's files, once every task is done, and return what `summary.json` holds."""
        from ..report import basis, pages  # here, as workers have no use for them

        check_replaceable((self.path / name for name in _RESULTS), f"{CLOSE_IT}, and study again: the runs are kept")
        project, routed, gev = self.project, self.replications, self._gev()
        self._write_table(routed)
        sampled = [self._done[task] for task in self.tasks() if task.sampled]
        travel = summarise_travel(project, gev, routed, sampled) if gev else None
        causes = summarise_causes(project, routed, [self._done[task] for task in self._without])
        summary = {**summarise_study(project, routed), "causes": causes, "travel": travel}
        write_json(self.path / "summary.json", summary)
        charts = travel_charts(project, gev, routed[0], travel["trend_m_per_day"]) if gev and travel else None
        pages.write_page(
            self.path / REPORT,
            "study/report.html",
            project=project,
            summary=summary,
            when=wording.when,
            wording=wording,
            replications=routed,
            has_causes=bool(causes_in(project)),
            inputs=basis.inputs(project),
            actions=[(action.time_s, basis.told(action, project.units)) for action in self._script],
            data={"plans": [finish_curve((project, routed))], "travel": charts},
        )
        return summary

    def _gev(self) -> Gev | None:
        return fit([metres for _, metres in self._done[Task(self._seeds[0])].journeys])

    def _write_table(self, replications: Sequence[Replication]) -> None:
        rows = (
            (
                *(each.task.seed, each.status, self.project.moment(each.finish_s), each.travel_m),
                *(each.cost, each.modules_set, ";".join(each.trapped), each.problem),
                *(each.unchecked, "; ".join(each.not_done)),
            )
            for each in replications
        )
        columns = ("seed", "status", "finish", "travel_m", "cost", "modules_set", "trapped", "problem")
        write_csv(self.path / "replications.csv", (*columns, "unchecked_lifts", "actions_not_done"), rows)

    def _read(self, header: _JournalHeader) -> Iterator[Replication]:
        """Yield the journal's replications.

        A line that a crash cut short is dropped, and its replication is made again.
        """
        content = self._journal.read_bytes()
        whole = content[: content.rfind(b"\n") + 1]
        first, *lines = whole.splitlines() or [b""]
        try:
            if (version := decode(first, _Format).format_version) > FORMAT_VERSION:
                found = f"{self._journal} has format {version}"
                raise InputError(f"{found}, from a newer Craneway; this one reads up to {FORMAT_VERSION}")
            if (revision := decode(first, _JournalHeader).model_revision) != REVISION:
                raise InputError(f"{other_model(self.path, revision)} Choose a new folder")
            if decode(first, _JournalHeader) != header:
                raise InputError(
                    f"{self.path} holds a study of another site, of this one before it was changed, or by another "
                    "version of Craneway. Choose a new folder, or delete that one"
                )
            yield from (decode(line, Replication) for line in lines)
        except ValueError as error:
            raise InputError(f"{self._journal} is damaged: {error}. Delete the folder to start again") from None
        if whole != content:
            write_bytes(self._journal, whole)
