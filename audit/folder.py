"""A data folder, read from one snapshot without writing to it."""

import sqlite3
import stat
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from audit.canonical import Json, NotJson, parse
from audit.findings import CannotCheck, Check, Report, place, show
from audit.record.chain import check_lifecycle
from audit.record.scratch import Scratch
from audit.record.state import Stored
from audit.shapes import ANY, CODE, COUNT, DIGEST

DATABASE = "kkini.db"
FORMAT = 1
_DOCUMENT = {"secret": (DIGEST, ""), "revision": COUNT, "head": DIGEST, "phase": CODE, "*": ANY}


@dataclass(frozen=True)
class Folder:
    path: Path
    db: sqlite3.Connection  # every text comes as bytes, so that bad UTF-8 is a finding

    def lifecycles(self, report: Report) -> Iterator[tuple[Stored, Json]]:
        """Each with its document, which is None if it is not well-formed."""
        for raw_id, body in self.db.execute("SELECT id, document FROM lifecycles ORDER BY id"):
            lifecycle = _text(raw_id)
            check = report.at(place(lifecycle))
            if check.fits("its id", lifecycle, CODE):
                document = check.parse("document", body, _DOCUMENT)
                yield self._stored(lifecycle, check, document), document

    def _stored(self, lifecycle: str, check: Check, document: Json) -> Stored:
        def rows(query: str, *more: str) -> sqlite3.Cursor:
            return self.db.execute(query, (lifecycle, *more))

        def events() -> Iterator[tuple[Json, object]]:
            last = 0
            query = "SELECT seq, revision, digest, body FROM events WHERE lifecycle_id = ?"
            for seq, revision, stated, body in rows(f"{query} ORDER BY revision"):
                check.that(
                    seq > last, f"seq of revision {show(revision)}", f"over {last}", str(seq)
                )
                last = seq
                yield _text(stated), body

        def blob(ref: str) -> object:
            row = rows("SELECT body FROM blobs WHERE lifecycle_id = ? AND digest = ?", ref)
            return next(row, [None])[0]

        def refs() -> Iterator[str]:
            return (
                _text(ref) for (ref,) in rows("SELECT digest FROM blobs WHERE lifecycle_id = ?")
            )

        last = rows("SELECT body FROM events WHERE lifecycle_id = ? ORDER BY revision DESC LIMIT 1")
        erased = _key(next(last, [None])[0], "type") == "erase"
        secret = document["secret"] if document else ""
        if document and erased:
            check.that(not secret, "document.secret", "none after erase", "a key")
        elif document:
            check.that(secret, "document.secret", "a key, or an erase event", "neither")
        return Stored(
            id=lifecycle,
            secret=bytes.fromhex(secret) if secret and not erased else None,
            erased=erased,
            events=events,
            blob=blob,
            refs=refs,
            archive=self.path / "archives" / f"{lifecycle}.jsonl.gz",
            # Read late: an erasure that began after the snapshot is journaled before it acts.
            erasure_asked=lambda: lifecycle in self.erasures_asked(),
        )

    def erasures_asked(self) -> Iterator[Json]:
        with suppress(FileNotFoundError), (self.path / "erasures.jsonl").open("rb") as journal:
            yield from (_key(line, "lifecycle") for line in journal)


@contextmanager
def open_folder(path: Path) -> Iterator[Folder]:
    file = path / DATABASE
    # With no log beside it, no bot has it open. A plain reader would create the log, which a
    # read-only disk does not allow; an immutable one takes no lock, so look afterwards.
    at_rest, before = not (path / f"{DATABASE}-wal").exists(), _stamp(file)
    uri = f"{file.resolve().as_uri()}?{'immutable=1' if at_rest else 'mode=ro'}"
    try:
        with closing(sqlite3.connect(uri, uri=True, isolation_level=None)) as db:
            db.text_factory = bytes
            db.execute("BEGIN")
            (version,) = db.execute("PRAGMA user_version").fetchone()
            if version != FORMAT:
                why = "a newer kkini wrote it" if version > FORMAT else "it is not kkini's"
                raise CannotCheck(file, "its format", str(FORMAT), f"{version}, so {why}")
            yield Folder(path, db)
    except sqlite3.Error as error:
        raise CannotCheck(file, "reading", "kkini's database", f"an error: {error}") from None
    finally:
        if at_rest and _stamp(file) != before:
            raise CannotCheck(file, "the file", "no change", "that the bot started; check it again")


def check_folder(path: Path, report: Report) -> None:
    with open_folder(path) as folder, closing(Scratch()) as scratch:
        if _check_tables(folder.db, report.at(DATABASE)):
            for stored, document in folder.lifecycles(report):
                life = check_lifecycle(stored, scratch, report)
                if document:
                    end = {"revision": life.revision, "head": life.head, "phase": life.phase}
                    stated = {key: document[key] for key in end}
                    report.at(place(stored.id)).equal("document", end, stated)
            _note_unfinished_erasures(folder, report)
    _check_modes(path, report)


def _note_unfinished_erasures(folder: Folder, report: Report) -> None:
    done = set(report.chain_only)
    for asked in sorted(set(filter(CODE.test, folder.erasures_asked())) - done):
        if folder.db.execute("SELECT 1 FROM lifecycles WHERE id = ?", (asked,)).fetchone():
            report.notes.append(f"{place(asked)}: its erasure was asked for and has not finished.")


def _check_tables(db: sqlite3.Connection, check: Check) -> bool:
    """Says whether the rows can be read at all."""

    def one(query: str) -> Json:
        return db.execute(query).fetchone()[0]

    if not check.that(one("PRAGMA quick_check(1)") == b"ok", "its pages", "sound", "damage"):
        return False
    odd = "SELECT count(*) FROM events WHERE typeof(seq) || typeof(revision) != 'integerinteger'"
    if not check.equal("events whose seq or revision is no integer", 0, one(odd)):
        return False
    triggers = "SELECT count(*) FROM sqlite_master WHERE type = 'trigger' AND tbl_name = 'events'"
    for change in ("UPDATE", "DELETE"):
        guarded = one(f"{triggers} AND sql LIKE '%BEFORE {change}%RAISE%'")
        check.that(guarded, "events", f"a trigger that forbids {change}", "none")
    # No event is ever removed, so a gap is the one sign of a lifecycle that was removed whole.
    last = one("SELECT coalesce(max(seq), 0) FROM events")
    check.equal("the number of events (by the last seq)", last, one("SELECT count(*) FROM events"))
    for table in ("events", "blobs"):
        known = f"SELECT 1 FROM lifecycles WHERE id = {table}.lifecycle_id"
        strays = one(f"SELECT count(*) FROM {table} WHERE NOT EXISTS ({known})")
        check.equal(f"{table} of no lifecycle", 0, strays)
    # The pass reads in the order of this column, so it must say what the bodies say.
    for lifecycle, count, first, end in db.execute(
        "SELECT lifecycle_id, count(*), min(revision), max(revision) FROM events GROUP BY 1"
    ):
        what = f"revisions of {place(_text(lifecycle))}"
        check.that(
            (first, end) == (1, count), what, f"1 to {count}", f"{show(first)} to {show(end)}"
        )
    return True


def _check_modes(path: Path, report: Report) -> None:
    """A loose mode is a fault if it lets others at the data, and otherwise worth a note."""
    folder_is_open = path.stat().st_mode & 0o077
    if folder_is_open:
        report.notes.append("Others may list the data folder. Its mode should be 0700.")
    for file in (*path.glob(f"{DATABASE}*"), *path.glob("archives/*"), *path.glob("backups/*")):
        try:
            mode, parent = stat.S_IMODE(file.stat().st_mode), file.parent.stat().st_mode
        except FileNotFoundError:
            continue  # the running bot has just removed it
        name = file.relative_to(path).as_posix()
        if mode & 0o077 and folder_is_open and parent & 0o077:
            report.at(name).fail("its mode", "0600", f"{mode:04o}")
        elif mode & 0o077:
            report.notes.append(f"{name} has mode {mode:04o}. It should be 0600.")


def _stamp(file: Path) -> tuple[int, int]:
    status = file.stat()
    return status.st_mtime_ns, status.st_size


def _text(value: Json) -> Json:
    return value.decode(errors="replace") if isinstance(value, bytes) else value


def _key(raw: object, key: str) -> Json:
    try:
        value = parse(raw)
    except NotJson:
        return None
    return value.get(key) if isinstance(value, dict) else None
