"""The questions as python-telegram-bot's ConversationHandler, with PicklePersistence."""

import os

from telegram import Update
from telegram.ext import (
    Application,
    CommandHandler,
    ContextTypes,
    ConversationHandler,
    MessageHandler,
    PicklePersistence,
    filters,
)

from bench.speed import peers

ANSWERING = 0
FIELDS, TEXTS = peers.questions()


async def start(update: Update, context: ContextTypes.DEFAULT_TYPE) -> int:
    context.user_data.clear()
    await update.message.reply_text(TEXTS[0])
    return ANSWERING


async def answer(update: Update, context: ContextTypes.DEFAULT_TYPE) -> int:
    answers = context.user_data
    answers[FIELDS[len(answers)]] = update.message.text
    given = len(answers)
    await update.message.reply_text(TEXTS[given])
    return ANSWERING if given < len(FIELDS) else ConversationHandler.END


if __name__ == "__main__":
    url, token = peers.address()
    builder = Application.builder().token(token).base_url(f"{url}/bot")
    builder.base_file_url(f"{url}/file/bot").persistence(PicklePersistence("state.pickle"))
    # Safe with one state, since an answer is stored before the next question goes out.
    app = builder.concurrent_updates(int(os.environ["BENCH_AT_ONCE"])).build()
    app.add_handler(
        ConversationHandler(
            entry_points=[CommandHandler("start", start)],
            states={ANSWERING: [MessageHandler(filters.TEXT & ~filters.COMMAND, answer)]},
            fallbacks=[],
            name="questions",
            persistent=True,
        )
    )
    app.run_polling()
