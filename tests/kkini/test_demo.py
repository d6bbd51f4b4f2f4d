"""`kkini demo` in a real browser. Set KKINI_SCREENSHOTS to a folder to keep pictures of it."""

import asyncio
import os
import re
import shutil
from types import SimpleNamespace

import pytest
from playwright.async_api import async_playwright, expect

from compiler.fields import FIELD_NAMES
from tests.chats import draft_on
from tests.process import kkini

CHROMIUM = next(filter(None, map(shutil.which, ("chromium", "chromium-browser"))), None)
START_SECONDS = 60

pytestmark = pytest.mark.skipif(CHROMIUM is None, reason="there is no chromium on the PATH")
expect.set_options(timeout=20_000)


@pytest.fixture
async def page(tmp_path):
    async with kkini("demo", "--port", "0", cwd=tmp_path, stdout=asyncio.subprocess.PIPE) as demo:
        async with async_playwright() as playwright:
            browser = await playwright.chromium.launch(executable_path=CHROMIUM)
            page = await browser.new_page(viewport={"width": 1280, "height": 900})
            faults = []
            page.on("pageerror", faults.append)
            first_line = await asyncio.wait_for(demo.stdout.readline(), START_SECONDS)
            await page.goto(re.search(r"http://127\.0\.0\.1:\d+", first_line.decode())[0])
            yield page
            await browser.close()
        demo.terminate()
        assert await demo.wait() == 0 and not faults


async def type_sample(page, side):
    await page.click(f"#{side}-sample")
    await page.click(f"#{side}-send")


async def tap(page, side, label):
    await page.locator(f"#{side}-log").get_by_role("button", name=label, exact=True).last.click()


async def picture(page, name):
    if folder := os.environ.get("KKINI_SCREENSHOTS"):
        await page.screenshot(path=f"{folder}/{name}.png", animations="disabled")


async def test_the_demo_goes_from_invite_to_delivery(page):
    phase, coach, customer = map(page.locator, ("#phase", "#coach-log", "#customer-log"))
    await type_sample(page, "coach")
    await expect(coach.locator("img")).to_be_visible()
    await coach.locator("a.invite").click()
    await tap(page, "customer", "동의합니다")
    await expect(customer).to_contain_text("민감정보")
    await picture(page, "consent")
    await tap(page, "customer", "동의합니다")
    for number, field in enumerate(FIELD_NAMES, 1):
        await expect(phase).to_have_attribute("data-field", field)
        await expect(customer).to_contain_text(f"{number}/22")
        await type_sample(page, "customer")
    await tap(page, "customer", "맞아요")
    await tap(page, "coach", "승인")
    await picture(page, "profile")
    await tap(page, "coach", "오늘부터 시작")
    await expect(phase).to_have_attribute("data-phase", "ACTIVE")

    await type_sample(page, "customer")
    card = coach.locator("article", has_text="승인하고 보내기").locator("p")
    draft = draft_on(SimpleNamespace(text=await card.text_content()))
    await picture(page, "card")
    await tap(page, "coach", "승인하고 보내기")
    await expect(phase).to_have_attribute("data-cycle", "SENT_AUDITED")
    await expect(customer.locator("article", has_text=draft)).to_have_count(1)
    await expect(coach).to_contain_text("보냈어요")

    await page.click("#next-day")
    await expect(coach).to_contain_text("요약")
    await type_sample(page, "customer")
    await expect(card).to_be_visible()
    await picture(page, "next-day")
