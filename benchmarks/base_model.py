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
from graphqa.grounding.weights import Parameters
from graphqa.learning.confidence import Trial, calibrate
from graphqa.learning.model import BASE, Model, question_hash, write_model
from graphqa.learning.perceptron import Schedule
from graphqa.learning.training import Course, Lessons, Plan, learn, refit, train

_SCHEDULE = Schedule(shuffles=2, named_rate=0.03, pairing_rate=0.01, projection_rate=0.1)
_EVEN_SHARE = 700
"""About how many of a graph's questions an epoch sees, so that no graph dominates."""
_MOST_SHARE = 1.5
_CHECKED = 500
"""At most how many of a graph's questions calibrate confidence."""


@click.command(help=__doc__)
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--held-out", type=click.Path(file_okay=False, path_type=Path))
def main(data: Path, held_out: Path | None) -> None:
    reserved = {
        question_hash(question.text)
        for pattern in ("*/dev.jsonl", "*/test.jsonl")
        for file in (data / "freebase").glob(pattern)
        for question in read_questions(file)
    }
    own = {subject.name: _course(subject, reserved) for subject in graphs.own_subjects()}
    subjects = [*graphs.public_subjects(data), *graphs.fresh_subjects()]
    others = {subject.name: _course(subject, reserved) for subject in subjects}
    courses, plan = own | others, Plan(_SCHEDULE, portable=True)
    with graphs.reporting() as report:
        first = train(list(own.values()), Model(), plan, report)
        lessons = {
            name: learn([c], first, plan, report, f"searching {name}")
            for name, c in courses.items()
        }
        models, trials = {}, dict[str, list[Trial]]()
        for name, course in others.items():
            report(f"learning without {name}", 0, 1)
            models[name] = _fitted(courses, lessons, name)
            sample = replace(
                course, questions=course.questions[:: len(course.questions) // _CHECKED + 1]
            )
            checked = learn([sample], models[name], plan, report, f"checking {name}")
            trials[name] = [trial for _, lesson in checked for trial in lesson.trials]
        report("learning from all", 0, 1)
        write_model(_calibrated(_fitted(courses, lessons, ""), trials, ""), BASE)
    click.echo(f"Wrote {BASE.name}, {BASE.stat().st_size:,} bytes.")
    if held_out:
        held_out.mkdir(parents=True, exist_ok=True)
        for name, model in models.items():
            write_model(_calibrated(model, trials, name), held_out / f"{name}.model")


def _course(subject: graphs.Subject, reserved: set[str]) -> Course:
    asked = graphs.questions(subject.graph, *subject.files)
    asked = [question for question in asked if question_hash(question.text) not in reserved]
    return graphs.course(subject.graph, asked, min(_MOST_SHARE, _EVEN_SHARE / len(asked)))


def _fitted(courses: dict[str, Course], lessons: dict[str, Lessons], without: str) -> Model:
    names = [name for name in courses if name != without]
    seen = frozenset(question_hash(q.text) for name in names for q in courses[name].questions)
    model = Model(
        seen=seen, history=({"questions": len(seen), "graphs": len(names), **asdict(_SCHEDULE)},)
    )
    return refit(model, [one for name in names for one in lessons[name]], Parameters(), _SCHEDULE)


def _calibrated(model: Model, trials: dict[str, list[Trial]], without: str) -> Model:
    kept = [trial for name, found in trials.items() if name != without for trial in found]
    return replace(model, calibration=calibrate(kept, {}))


if __name__ == "__main__":
    main()
