"""The sites, pages and right answers of a copy of SWDE (Hao et al., 2011): a folder a site."""

import html
import json
from dataclasses import dataclass
from pathlib import Path

# Where a site prints a label for a field, as read off its first page (model-labelled).
LABELS = {
    "auto-aol": {"price": "MSRP", "fuel_economy": "MPG"},
    "auto-yahoo": {"price": "MSRP", "engine": "Engine"},
    "book-amazon": {"isbn_13": "ISBN-13", "publisher": "Publisher"},
    "book-booksamillion": {"isbn_13": "ISBN-13", "publication_date": "Date", "publisher": "Publisher"},
    "book-christianbook": {
        "author": "By",
        "isbn_13": "ISBN-13",
        "publication_date": "Publication Date",
        "publisher": "Vendor",
    },
    "camera-beachaudio": {"manufacturer": "Manufacturer", "model": "Product Name", "price": "Price"},
    "camera-buy": {"manufacturer": "Manufacturer", "model": "Product Name", "price": "Price"},
    "job-dice": {"company": "Company", "date_posted": "Date", "location": "Location", "title": "Title"},
    "movie-imdb": {"director": "Director", "genre": "Genres", "mpaa_rating": "Motion Picture Rating (MPAA)"},
    "nbaplayer-espn": {"height": "Height", "weight": "Weight"},
    "nbaplayer-wiki": {"height": "Listed height", "weight": "Listed weight"},
    "restaurant-fodors": {"address": "Address", "cuisine": "Cuisine", "phone": "Phone"},
}


@dataclass
class Site:
    name: str
    truth: dict[Path, dict[str, list[str]]]  # for each page and field, the texts that count as right

    @property
    def pages(self) -> list[Path]:
        return list(self.truth)

    def labelled_on(self, page: Path) -> dict[str, str]:
        """The labels of the fields that this page has an answer for, if its source has the label too."""
        source = page.read_bytes()
        return {
            field: label
            for field, label in self.labels.items()
            if self.truth[page][field] and label.split(" (")[0].encode() in source
        }

    @property
    def labels(self) -> dict[str, str]:
        return LABELS.get(self.name, {})


def sites(folder: Path) -> list[Site]:
    """`folder` is the corpus, or holds it as `swde`."""
    folder = folder.absolute()
    folder = folder / "swde" if (folder / "swde").is_dir() else folder
    return [Site(file.parent.name, _truth(file)) for file in sorted(folder.glob("*/truth.json"))]


def plain(text: str) -> str:
    """SWDE's answers are whole text nodes, so some keep the mark that parts them from a neighbour."""
    return " ".join(text.split()).strip(":| ")


def _truth(file: Path) -> dict[Path, dict[str, list[str]]]:
    return {
        file.parent / page: {
            field: [plain(html.unescape(text)) for text in texts] for field, texts in fields.items()
        }
        for page, fields in sorted(json.loads(file.read_bytes()).items())
    }
