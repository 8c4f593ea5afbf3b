"""An intent of your own. Load it with `craneway run --intents docs/own_intent.py`, or under Run > Options."""

from simcore.model import intent


@intent(
    "inspect for a day", on="module", when=lambda works, module: module.id not in works.claimed() and not module.stands
)
def inspect(works, module, action):
    module.change(held=True)
    yield works.env.timeout(24 * 3600)
    module.change(held=False)
    works.changed()
