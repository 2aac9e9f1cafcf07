import hashlib

import pytest

from taskgeom.errors import InputError
from taskgeom.pfc.downloads import download_bold, download_records
from taskgeom.pfc.sources import published_records
from tests.io.server import zipped
from tests.pfc.standins import FILES, MARKS, roi_file

pytestmark = pytest.mark.usefixtures("pauses")

SUPPORT = {f"data/{MARKS}": b"marks", "data/human_behavior/Secretname.mat": b"choices"}


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


@pytest.fixture
def osf(server, tmp_path):
    for name in [roi_file(mask, subject) for mask in FILES for subject in (2, 12)]:
        (tmp_path / "osf" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "osf" / name).write_text(name)
    server.publish(tmp_path / "osf")
    server.files["/support"] = zipped(SUPPORT)
    return server


def download(osf, tmp_path, subjects=("02",)):
    download_bold(osf.bold_source(), subjects, ["vlPFC", "OFC"], tmp_path / "ours")
    return contents(tmp_path / "ours")


@pytest.mark.parametrize("top", ["", "subj_masked_EPI"])
def test_only_the_files_that_a_run_needs_are_fetched_and_only_once(osf, tmp_path, caplog, top):
    osf.publish(tmp_path / "osf" / top)
    osf.faults["/top/"] = [{"cut": 10}]
    wanted = [roi_file(mask, 2) for mask in ("vlPFC_L", "vlPFC_R", "OFC_LR")]
    assert download(osf, tmp_path) == {MARKS: b"marks", **{name: name.encode() for name in wanted}}
    assert "Secretname" not in caplog.text
    osf.requests.clear()
    download(osf, tmp_path)
    assert osf.requests == []
    assert len(download(osf, tmp_path, ["02", "12"])) == 7
    assert sum(not path.endswith("/") for path, _ in osf.requests) == 3


def test_osfs_checksums_are_verified(osf, tmp_path):
    name = roi_file("OFC_LR", 2)
    (path,) = (path for path, body in osf.files.items() if body == name.encode())
    osf.files[path] = name.upper().encode()
    with pytest.raises(InputError, match=r"OFC_2\.mat.*wrong checksum"):
        download(osf, tmp_path)
    whole = {MARKS, roi_file("vlPFC_L", 2), roi_file("vlPFC_R", 2)}  # the small archive came first
    assert set(contents(tmp_path / "ours")) == whole


def test_a_missing_file_stops_the_download_before_it_starts(osf, tmp_path):
    with pytest.raises(InputError, match=r"lacks 3 of 6 files, such as .*F3TL_3\.mat"):
        download(osf, tmp_path, ["02", "03"])
    assert not (tmp_path / "ours").exists()


@pytest.mark.parametrize("answer", [b"<html>Maintenance</html>", b"{}", b'{"data": [1]}'])
def test_a_list_in_another_form_points_to_the_way_by_hand(osf, tmp_path, answer):
    osf.files["/top/"] = answer
    with pytest.raises(InputError, match=r"sent no list of files.*by hand"):
        download(osf, tmp_path)


@pytest.mark.parametrize(
    ("archive", "cause"),
    [
        *[
            (zipped({**SUPPORT, path: b"x"}), "leaves its folder")
            for path in ("../Secretname", "a/../../Secretname", "/Secretname", "..\\Secretname")
        ],
        (zipped({f"../{MARKS}": b"marks"}), "leaves its folder"),
        (zipped({"Secretname.mat": b"x"}), "does not hold one"),
        (zipped(SUPPORT)[:-30], "damaged"),
        (zipped(SUPPORT).replace(b"marks", b"m4rks"), "damaged"),
    ],
    ids=range(8),
)
def test_a_bad_archive_is_kept_unopened_and_shows_no_name(osf, tmp_path, archive, cause):
    download(osf, tmp_path)
    (tmp_path / "ours" / MARKS).unlink()
    before, osf.files["/support"] = contents(tmp_path), archive
    with pytest.raises(InputError, match=cause) as caught:
        download(osf, tmp_path)
    assert contents(tmp_path) == before | {"ours/support.failed.zip": archive}
    assert "Secretname" not in str(caught.value)
    osf.files["/support"] = zipped(SUPPORT)
    assert download(osf, tmp_path)[MARKS] == b"marks"


def test_records_come_by_blob_and_a_damaged_one_comes_again(server, tmp_path):
    server.files["/blobs/abc"] = b"record"
    row = {"subject": "02", "kind": "fmri", "bytes": "6", "git_blob": "abc"}
    rows = [{**row, "sha256": hashlib.sha256(b"record").hexdigest()}, {**row, "kind": "pre"}]
    for _ in range(2):
        (path,) = download_records(f"{server.url}/blobs", rows, tmp_path)
        download_records(f"{server.url}/blobs", rows, tmp_path)
        assert contents(tmp_path) == {"sub-02_fmri_info.mat": b"record"}
        path.write_bytes(b"damage")
    accepted = [headers["Accept"] for _, headers in server.requests]
    assert accepted == ["application/vnd.github.raw+json"] * 2


def test_a_token_goes_to_github_alone(server, tmp_path, monkeypatch):
    monkeypatch.setenv("GITHUB_TOKEN", "secret\n")
    server.files["/blobs/abc"] = b"record"
    digest = hashlib.sha256(b"record").hexdigest()
    rows = [{"subject": "02", "kind": "fmri", "bytes": "6", "git_blob": "abc", "sha256": digest}]
    download_records(f"{server.url}/blobs", rows, tmp_path / "elsewhere")
    monkeypatch.setattr("taskgeom.pfc.downloads.GITHUB", server.url)
    download_records(f"{server.url}/blobs", rows, tmp_path / "github")
    assert [headers["Authorization"] for _, headers in server.requests] == [None, "Bearer secret"]
    server.faults["/blobs/abc"] = [{"status": 401}]
    with pytest.raises(InputError, match="refuses GITHUB_TOKEN"):
        download_records(f"{server.url}/blobs", rows, tmp_path / "expired")


def test_the_blob_ids_are_those_of_the_real_records(real_data):
    for row in published_records():
        body = (
            real_data / f"two-stage/mat/sub-{row['subject']}_{row['kind']}_info.mat"
        ).read_bytes()
        assert (
            hashlib.sha1(b"blob %s\0" % row["bytes"].encode() + body).hexdigest() == row["git_blob"]
        )
