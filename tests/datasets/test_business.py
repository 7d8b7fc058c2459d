import hashlib
from pathlib import Path

import pytest
from helpers import need

from imbal.datasets.checks import checked
from imbal.datasets.corpora import business
from imbal.datasets.corpora.named_sets import members
from imbal.datasets.corpora.store import Store
from imbal.datasets.loading import load_rows
from imbal.datasets.spec import DatasetSpec
from imbal.datasets.task import as_task


@pytest.fixture
def folder(data_dir):
    need((data_dir / "business").is_dir(), "the business tables")
    return data_dir


def read(name, folder):
    return as_task(load_rows(DatasetSpec(use=f"business/{name}"), Path(), Store(folder, download=False)), [])


def test_the_suite_has_twelve_tables():
    assert len(members(DatasetSpec(use="business"))) == 12


def test_each_file_has_its_pinned_hash(folder):
    for table in business.TABLES.values():
        assert hashlib.sha256((folder / table.remote.path).read_bytes()).hexdigest() == table.sha256


def test_an_address_with_blanks_is_quoted():
    assert business.TABLES["business/clothing-reviews"].remote.url.endswith("E-Commerce%20Reviews.csv.zip")


def test_a_member_of_an_archive_is_read_without_its_leak(folder):
    data = read("bank-additional", folder)
    assert data.counts.tolist() == [36548, 4640]
    assert "duration" not in data.schema.features


@pytest.mark.parametrize(("name", "positives"), [("hmeq", 1189), ("hr-job-change", 4777)])
def test_a_table_has_no_id_and_no_leak(folder, name, positives):
    data = read(name, folder)
    after_checks = checked(data, DatasetSpec(use=f"business/{name}"), "together")
    assert data.counts[1] == positives
    assert after_checks.schema.features == data.schema.features
    assert after_checks.questions == ()


def test_a_warning_names_the_file_and_not_the_data_folder(folder):
    warnings = read("clothing-reviews", folder).warnings
    assert "left out the unnamed first column of clothing-reviews.csv.zip, as row names" in warnings
