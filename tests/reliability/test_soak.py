"""The smallest soak, so that `make soak` keeps working."""

from bench.reliability import soak


async def test_the_real_process_survives_a_kill(tmp_path, monkeypatch):
    monkeypatch.setattr(soak, "LONGEST_LIFE", 0.5)
    verdict = await soak.Soak(tmp_path, customers=1, seed=0).run(kills=1)
    assert verdict.findings == []
    assert verdict.counts["kills"] == 1
    assert verdict.counts["approved texts delivered"]
