"""How often a description gets the alerts that its field needs.

python scripts/measure/alerts.py

The descriptions and their labels are model-written. Those of `descriptions.jsonl` are labelled by
their categories. No service is asked.
"""

import json
from collections import Counter
from pathlib import Path

from papertide.app.home import open_default_embeddings
from papertide.core.progress import SILENT
from papertide.recommend.profile.alerts import outlets_of
from papertide.recommend.profile.coldstart import StartSource, cold_start
from papertide.recommend.profile.description import read_english
from papertide.recommend.profile.outlets import outlet_of_category

SERVICES = {"arxiv": "none", "life": "Europe PMC", "both": "OpenAlex", "journals": "OpenAlex"}
BEYOND_ARXIV = (
    "I make frustrated Lewis pairs and use them for small-molecule activation",
    "Peptide macrocyclisation and click chemistry",
    "Our lab studies perovskite degradation and dye-sensitised solar cells",
    "Nickel-catalysed hydrofunctionalisation of alkenes",
    "I am an economist. I work on sovereign default and capital controls",
    "Cash transfers and child labour in developing countries",
    "Merger retrospectives, markups and market power",
    "I am a historian of the Dutch East India Company and maritime trade",
    "Tudor court politics; the dissolution of the monasteries",
    "Apartheid and liberation movements in southern Africa",
    "Viking Age silver hoards and runic inscriptions",
    "Dante and vernacular poetics",
    "Spinoza and early modern theories of the passions",
    "Data protection law and platform regulation",
    "Coalition formation and cabinet stability in parliamentary systems",
    "Teacher burnout and school segregation",
    "Code-switching among heritage speakers of Spanish",
    "Permafrost thaw and peatland carbon",
    "Timber buildings and fire safety",
    "Supply chain resilience in small firms",
)


def main() -> None:
    lines = Path(__file__).with_name("descriptions.jsonl").read_text("utf-8").splitlines()
    cases = {text: {"OpenAlex"} for text in BEYOND_ARXIV} | {
        row["text"]: {SERVICES[outlet_of_category(code)] for code in row["categories"]}
        for row in map(json.loads, lines)
    }
    tally = Counter[tuple[str, str]]()
    with open_default_embeddings(SILENT) as embeddings:
        for text, wanted in cases.items():
            said = read_english(text, "", embeddings, None, SILENT)
            profile = cold_start([StartSource("", text, interests=said)], embeddings)
            for outlet in outlets_of(profile.directions, said.fields, embeddings).values():
                found = SERVICES[outlet]
                tally[found if found in wanted else min(wanted), found] += 1
    for (needed, found), count in sorted(tally.items()):
        print(f"{count:3} directions that need {needed} got {found}")


if __name__ == "__main__":
    main()
