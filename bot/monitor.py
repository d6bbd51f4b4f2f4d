"""`/healthz` and `/metrics`. Both give counts alone."""

from collections.abc import Iterator

from aiohttp import web
from prometheus_client import CollectorRegistry, ProcessCollector, generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.exposition import CONTENT_TYPE_LATEST
from prometheus_client.registry import Collector

from bot.api.ingress import Ingress
from bot.engine import Engine
from lifecycle.status import Status, status_of

FAILURES_TOLERATED = 3


class _Figures(Collector):
    def __init__(self, status: Status, engine: Engine, ingress: Ingress) -> None:
        self._status, self._engine, self._ingress = status, engine, ingress

    def collect(self) -> Iterator[Metric]:
        for name, meaning in (
            ("updates", "Updates taken in"),
            ("sends", "Calls that send or edit"),
        ):
            counter = CounterMetricFamily(f"kkini_{name}", meaning, labels=["result"])
            for (counted, result), count in sorted(self._engine.counts.items()):
                if counted == name:
                    counter.add_metric([result], count)
            yield counter
        phases = GaugeMetricFamily("kkini_customers", "Lifecycles by phase", labels=["phase"])
        for phase, count in self._status.phases.items():
            phases.add_metric([phase], count)
        yield phases
        for name, count in self._status.counts.items():
            yield GaugeMetricFamily(f"kkini_{name}", name.replace("_", " ").capitalize(), count)
        failures = self._ingress.failures
        yield GaugeMetricFamily("kkini_telegram_failures", "Failed polls in a row", failures)


def make_app(engine: Engine, ingress: Ingress) -> web.Application:
    async def health(_: web.Request) -> web.Response:
        await engine.commit(lambda tx: tx.events.cursor())  # the loop turns, and the store reads
        if ingress.failures > FAILURES_TOLERATED:
            return web.Response(status=503, text="Telegram cannot be reached\n")
        return web.Response(text="ok\n")

    async def metrics(_: web.Request) -> web.Response:
        registry = CollectorRegistry()
        ProcessCollector(registry=registry)
        registry.register(_Figures(await engine.commit(status_of), engine, ingress))
        headers = {"Content-Type": CONTENT_TYPE_LATEST}
        return web.Response(body=generate_latest(registry), headers=headers)

    app = web.Application()
    app.add_routes([web.get("/healthz", health), web.get("/metrics", metrics)])
    return app
