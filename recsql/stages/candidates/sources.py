"""Everything that a round learns of the items, from which any history gets its candidates."""

from dataclasses import dataclass, replace

from recsql.errors import ModelError
from recsql.runtime.progress import steps
from recsql.stages.candidates import overlaps
from recsql.stages.candidates.channel import CHANNELS, Channel
from recsql.stages.candidates.items import Items
from recsql.stages.candidates.people import people_links
from recsql.stages.candidates.sequences import order_links, sequence_links
from recsql.stages.log import Log


@dataclass(frozen=True)
class Sources:
    channels: dict[str, Channel]
    items: Items
    pairs: overlaps.Pairs

    def scaled(self, factors: dict[str, float]) -> Sources:
        channels = {
            name: links.scaled(factors.get(name, 1)) for name, links in self.channels.items()
        }
        return replace(self, channels=channels)


def learn_sources(log: Log, items: Items, alike: Channel | None, seed: int) -> Sources:
    by_user = log.picks()
    if not by_user.counts.any():
        raise ModelError(
            "every event is negative, so there is nothing to recommend: see `negative`"
        )
    shared = overlaps.count(by_user, seed)
    channels = dict.fromkeys(CHANNELS, Channel.empty(log.n_items))
    channels["people"] = people_links(shared, by_user.counts)
    for links in steps((sequence_links, order_links), "links"):
        channels |= links(log)
    channels["alike"] = channels["alike"] if alike is None else alike
    return Sources(channels, items, shared.pairs)
