"""Build the base model, and beside it one for each graph that has seen no question about it.

    python -m benchmarks.base_model DATA --held-out DIR

A first model learns from the project's own questions alone, and searches every other graph once.
Each final model is fitted to those candidates, so that leaving a graph out leaves no trace of it.
"""

from dataclasses import asdict, replace
from pathlib import Path

import click

from benchmarks import graphs
from graphqa.evaluation.questions import read_questions
from graphqa.grounding.candidates import Settings
from graphqa.grounding.weights import LARGE_SCHEMA, Parameters
from graphqa.learning.confidence import Trial, calibrate
from graphqa.learning.courses import Course, Plan
from graphqa.learning.model import BASE, Model, question_hash, write_model
from graphqa.learning.perceptron import Schedule
from graphqa.learning.training import learn, refit_without, train
from graphqa.store.knowledge_base import store_at

_SCHEDULE = Schedule(shuffles=4, named_rate=0.03, pairing_rate=0.01, projection_rate=0.1)
_WIDE = Settings(beam=27, slack=4.5)
_EVEN_SHARE = 700
"""About how many of a graph's questions an epoch sees, so that no graph dominates."""
_MOST_SHARE = 1.5
_FOLDS = 4
"""The fresh graphs are left out a quarter at a time."""
_CHECKED = 500
"""At most how many of a graph's questions calibrate confidence."""


@click.command(help=__doc__)
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--held-out", type=click.Path(file_okay=False, path_type=Path))
def main(data: Path, held_out: Path | None) -> None:
    files = [
        *data.glob("freebase/*/dev.jsonl"),
        *data.glob("freebase/*/test.jsonl"),
        data / "geo/limits.jsonl",
    ]
    reserved = {question_hash(question.text) for file in files for question in read_questions(file)}
    public, fresh = graphs.public_subjects(data), graphs.fresh_subjects()
    subjects = [*public, *fresh]
    groups = [[subject.name] for subject in public]
    groups += [[subject.name for subject in fresh[at::_FOLDS]] for at in range(_FOLDS)]
    others = {subject.name: _course(subject, reserved) for subject in subjects}
    own = {subject.name: _course(subject, reserved) for subject in graphs.own_subjects()}
    everyone = [*subjects, *graphs.own_subjects()]
    limits = {
        s.name: _course(s._replace(files=(s.limits,)), reserved) for s in everyone if s.limits
    }
    courses, plan = own | others, Plan(_SCHEDULE, portable=True)
    with graphs.reporting() as report:

        def check(name: str, model: Model, *checked: Course) -> list[Trial]:
            found = learn(
                [*checked, *filter(None, [limits.get(name)])],
                model,
                plan,
                report,
                f"checking {name}",
            )
            return [trial for _, lesson in found for trial in lesson.trials]

        first = train(list(own.values()), Model(), plan, report)
        lessons = [
            lesson
            for name, course in courses.items()
            for lesson in learn(
                [course], _widened(first, course), plan, report, f"searching {name}"
            )
        ]
        left_out = [{id(others[name]) for name in group} for group in (*groups, [])]
        omissions = [[id(course) in group for course, _ in lessons] for group in left_out]
        *blind, base = refit_without(Model(), lessons, Parameters(), _SCHEDULE, omissions)
        models = {name: one for group, one in zip(groups, blind, strict=True) for name in group}
        trials = {name: check(name, base) for name in own}
        for name, course in others.items():
            sample = course.questions[:: len(course.questions) // _CHECKED + 1]
            trials[name] = check(name, models[name], replace(course, questions=sample))
    sources = [*courses.items(), *limits.items()]
    write_model(_finished(base, sources, trials, ""), BASE)
    click.echo(f"Wrote {BASE.name}, {BASE.stat().st_size:,} bytes.")
    if held_out:
        held_out.mkdir(parents=True, exist_ok=True)
        for name, model in models.items():
            write_model(_finished(model, sources, trials, name), held_out / f"{name}.model")


def _widened(model: Model, course: Course) -> Model:
    """Weights that must carry over to other large graphs need more rivals than answering does."""
    return (
        replace(model, settings=_WIDE) if store_at(course.index).breadth > LARGE_SCHEMA else model
    )


def _course(subject: graphs.Subject, reserved: set[str]) -> Course:
    """The subject's questions that are not reserved, which they then are for it."""
    asked = graphs.questions(subject.graph, *subject.files)
    asked = [question for question in asked if question_hash(question.text) not in reserved]
    reserved.update(question_hash(question.text) for question in asked)
    return graphs.course(subject.graph, asked, min(_MOST_SHARE, _EVEN_SHARE / len(asked)))


def _finished(
    model: Model, sources: list[tuple[str, Course]], trials: dict[str, list[Trial]], without: str
) -> Model:
    """Calibrate a model on all graphs but one, and record where it came from."""
    asked = [q for name, course in sources if name != without for q in course.questions]
    kept = [trial for name, found in trials.items() if name != without for trial in found]
    return replace(
        model,
        calibration=calibrate(kept, {}),
        seen=frozenset(question_hash(question.text) for question in asked),
        history=({"questions": len(asked), **asdict(_SCHEDULE)},),
    )


if __name__ == "__main__":
    main()
