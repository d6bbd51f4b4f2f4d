"""Rewrites a record as someone who knows its format would, with none of the checker's code."""

import hashlib
import hmac
import json
import sqlite3
from contextlib import closing, contextmanager

import rfc8785


def sha256(content):
    return hashlib.sha256(content).hexdigest()


def digest(value):
    return sha256(rfc8785.dumps(value))


@contextmanager
def unguarded(folder):
    """The database without its triggers, which are put back so that they give nothing away."""
    with closing(sqlite3.connect(folder / "kkini.db")) as db, db:
        db.execute("PRAGMA synchronous = OFF")
        triggers = db.execute("SELECT name, sql FROM sqlite_master WHERE type = 'trigger'")
        triggers = triggers.fetchall()
        for name, _ in triggers:
            db.execute(f"DROP TRIGGER {name}")
        yield db
        for _, sql in triggers:
            db.execute(sql)


@contextmanager
def forged(folder, lifecycle, alone=False):
    """Change its events and blobs; every digest, link, capability and count is then made right."""
    with unguarded(folder) as db:
        if alone:  # the others would only make the check slower
            db.execute("DELETE FROM lifecycles WHERE id != ?", (lifecycle,))
            for table in ("events", "blobs"):
                db.execute(f"DELETE FROM {table} WHERE lifecycle_id != ?", (lifecycle,))
        chain = Chain(db, lifecycle)
        yield chain
        chain.write(db)


class Chain:
    def __init__(self, db, lifecycle):
        def rows(query):
            return db.execute(query, (lifecycle,))

        self.id = lifecycle
        self.document = json.loads(next(rows("SELECT document FROM lifecycles WHERE id = ?"))[0])
        bodies = rows("SELECT body FROM events WHERE lifecycle_id = ? ORDER BY revision")
        self.events = [json.loads(body) for (body,) in bodies]
        self.blobs = dict(rows("SELECT digest, body FROM blobs WHERE lifecycle_id = ?"))

    def find(self, kind, nth=0):
        return [event for event in self.events if event["type"] == kind][nth]

    def before(self, event, kind, data=None, **blobs):
        """Puts in an event that moves nothing. With None for `event`, it goes last."""
        new = self.events[0] | {"type": kind, "from": None, "to": None, "data": data or {}}
        new["blobs"] = {name: self.store(body) for name, body in blobs.items()}
        self.events.insert(self.events.index(event) if event else len(self.events), new)
        return new

    def store(self, body):
        content = rfc8785.dumps(body)
        ref = hmac.digest(bytes.fromhex(self.document["secret"]), content, "sha256").hex()
        self.blobs[ref] = content.decode()
        return ref

    @contextmanager
    def blob(self, event, name):
        """Changes it for every event that names it."""
        old = event["blobs"][name]
        body = json.loads(self.blobs[old])
        yield body
        new = self.store(body)
        for other in self.events:
            other["blobs"] = {
                key: new if ref == old else ref for key, ref in other["blobs"].items()
            }

    @contextmanager
    def run(self, event):
        """The payloads of its run record by stage, and then the record is chained again."""
        with self.blob(event, "run") as run:
            stages = {stage["name"]: stage["payload"] for stage in run["stages"]}
            yield stages
            run["stages"], previous = [], None
            for name, payload in stages.items():
                link = {"name": name, "payload": payload, "previous": previous}
                previous = digest(link)
                run["stages"].append(link | {"digest": previous})
            run["root"] = event["data"]["root"] = previous

    def write(self, db):
        for table in ("events", "blobs"):
            db.execute(f"DELETE FROM {table} WHERE lifecycle_id = ?", (self.id,))
        for new, (seq,) in enumerate(db.execute("SELECT seq FROM events ORDER BY 1").fetchall(), 1):
            db.execute("UPDATE events SET seq = ? WHERE seq = ?", (new, seq))
        head, moved, capabilities = None, {}, {}
        for revision, event in enumerate(self.events, 1):
            moved[event["revision"]], data = revision, dict(event["data"])
            for key in {"approval", "written"} & data.keys():
                data[key] = moved.get(data[key], data[key])
            if event["type"] == "issue_capability":
                terms = {"cycle": event["cycle"], "issued": revision, "approval": data["approval"]}
                capabilities[data["capability"]] = digest(terms | event["blobs"])
            if "capability" in data:
                data["capability"] = capabilities.get(data["capability"], data["capability"])
            body = rfc8785.dumps(event | {"revision": revision, "prev": head, "data": data})
            head = sha256(body)
            row = (self.id, revision, head, body.decode())
            db.execute("INSERT INTO events VALUES (NULL, ?, ?, ?, ?)", row)
        for ref in {ref for event in self.events for ref in event["blobs"].values()}:
            if ref in self.blobs:
                db.execute("INSERT INTO blobs VALUES (?, ?, ?)", (self.id, ref, self.blobs[ref]))
        phase = [event["to"] for event in self.events if event["to"] and not event["cycle"]][-1]
        document = self.document | {"revision": len(self.events), "head": head, "phase": phase}
        db.execute(
            "UPDATE lifecycles SET document = ? WHERE id = ?", (json.dumps(document), self.id)
        )


def leaves(value, path=()):
    """The path of every value that holds no other."""
    if value and isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield from leaves(value[key], (*path, key))
    else:
        yield path


def replaced(value, path, change):
    if not path:
        return change(value)
    copy = value.copy()
    copy[path[0]] = replaced(value[path[0]], path[1:], change)
    return copy


def nudge(value):
    """The smallest change, which keeps the type and the look where it can."""
    match value:
        case bool():
            return not value
        case int() | float():
            return value + 1
        case str():
            return value[:-1] + ("1" if value.endswith("0") else "0")
        case list():
            return ["x"]
        case dict():
            return {"x": "x"}
    return "x"


def reseal(bundle):
    seal = json.loads((bundle / "bundle-seal.json").read_bytes())
    names = (name for name in seal["files"] if (bundle / name).exists())
    seal["files"] = {name: sha256((bundle / name).read_bytes()) for name in names}
    del seal["seal"]
    (bundle / "bundle-seal.json").write_text(json.dumps(seal | {"seal": digest(seal)}))
    (bundle / "independent-verification.json").unlink(missing_ok=True)


@contextmanager
def edited(file):
    """The JSON of a file, or the list of its lines."""
    lines = file.suffix == ".jsonl"
    content = file.read_bytes()
    value = [json.loads(line) for line in content.splitlines()] if lines else json.loads(content)
    yield value
    file.write_text("".join(json.dumps(item) + "\n" for item in (value if lines else [value])))


def told(report, *words):
    """Whether one finding holds all these words."""
    return any(all(word in str(finding) for word in words) for finding in report.findings)
