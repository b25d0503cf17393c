"""``fastcat cluster``"""

from enum import StrEnum
from typing import Annotated

from typer import Option

from fastcat import progress
from fastcat.cli import options
from fastcat.cli.console import progress_bar, say


class Format(StrEnum):
    csv = "csv"
    parquet = "parquet"
    sav = "sav"


def cluster(
    files: options.Files,
    out: options.Folder,
    k: Annotated[
        str | None,
        Option("-k", metavar="K", help="The number of segments, or a range to compare: 2..10."),
    ] = None,
    method: options.Method = options.DEFAULT_METHOD,
    metric: options.Metric = None,
    settings: options.Settings = None,
    schema: options.SchemaFile = None,
    weight: options.Weight = None,
    id: options.Id = None,
    columns: options.Columns = None,
    exclude: options.Exclude = None,
    labels_format: Annotated[
        Format | None, Option(help="sav is SPSS.  [default: parquet for Parquet input, else csv]")
    ] = None,
    excel: Annotated[bool, Option("--excel", help="Also write profiles.xlsx.")] = False,
    seed: options.Seed = 0,
    jobs: options.Jobs = None,
    force: options.Force = False,
) -> None:
    """Find segments, and write their labels, model, profiles and report."""
    import fastcat
    from fastcat.cli import folder
    from fastcat.cli.label_files import write_labels
    from fastcat.cli.labels import Labeller
    from fastcat.cli.overview import describe_input
    from fastcat.cli.settings import limit_readers, make_estimator, numbers_of_segments
    from fastcat.data.file_source import FileSource
    from fastcat.report.summary import summarize

    limit_readers(jobs)
    model = make_estimator(
        method, metric, settings or (), schema=schema, random_state=seed, n_jobs=jobs
    )
    ks = numbers_of_segments(k, model)
    source = FileSource(files, weight=weight, id=id, columns=columns, exclude=exclude or ())
    inputs = [*source.paths, *filter(None, [schema])]
    labels = f"labels.{labels_format or ('parquet' if source.is_parquet else 'csv')}"
    outputs = [labels, *folder.DESCRIPTIONS]
    outputs += [folder.WORKBOOK] * excel + [folder.COMPARISON] * (len(ks) > 1)
    folder.check_targets([out / name for name in outputs], inputs)
    if not force:
        folder.check_replaceable(out, outputs)
    is_rerun, choice = (out / folder.MODEL).exists(), None

    with progress_bar():
        survey = model.code(source)
    say(describe_input(survey.n_rows, len(source.paths), survey.schema) + "\n")
    with progress_bar():
        if len(ks) > 1:
            choice = fastcat.choose_k(model, survey, ks)
            model = choice.best_estimator
        else:
            model.set_params(**{"n_clusters": k for k in ks}).fit(survey)
        progress.report("Writing", 0.95)
        confidence = model.confidence_of(survey).only() if model.confidence_name else None
        with folder.writing(out) as stage:
            tables = Labeller(model, source).fitted(confidence)
            write_labels(tables, stage(out / labels), model.names_)
            folder.write_descriptions(model, out, stage, excel)
            if choice:
                folder.write_comparison(choice.table, stage(out / folder.COMPARISON))
    if is_rerun:
        folder.set_aside_stale(out, outputs, inputs)
    say(str(choice or ""), summarize(model.profiles), f"Wrote to {out}: {', '.join(outputs)}")
