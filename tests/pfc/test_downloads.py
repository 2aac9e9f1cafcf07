import hashlib
import shutil
import traceback
from types import SimpleNamespace

import pytest

from taskgeom.errors import InputError
from taskgeom.pfc.downloads import download_bold, download_records
from taskgeom.pfc.sources import published_records
from tests.io.server import Server, zipped
from tests.pfc.standins import FILES, MARKS, roi_file

pytestmark = pytest.mark.usefixtures("pauses")

SUPPORT = {f"data/{MARKS}": b"marks", "data/human_behavior/Secretname.mat": b"choices"}
SERIES = {
    roi_file(mask, 2): roi_file(mask, 2).encode() for mask in ("vlPFC_L", "vlPFC_R", "OFC_LR")
}
EVERYTHING = {MARKS: b"marks", **SERIES}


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


def add(osf, tmp_path, files):
    for name, body in files.items():
        (tmp_path / "osf" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "osf" / name).write_bytes(body)
    osf.publish(tmp_path / "osf")


def requested(osf):
    """The paths of the files that were asked for, without the lists."""
    return [path for path, _ in osf.requests if not path.endswith("/")]


def download(osf, tmp_path, subjects=("02",)):
    download_bold(osf.bold_source(), subjects, ["vlPFC", "OFC"], tmp_path / "ours")
    return contents(tmp_path / "ours")


@pytest.mark.parametrize("top", ["", "subj_masked_EPI", "subj_masked_EPI/Lee2014"])
def test_only_the_files_that_a_run_needs_are_fetched_and_only_once(osf, tmp_path, caplog, top):
    osf.publish(tmp_path / "osf" / top)
    osf.faults["/top/"] = [{"cut": 10}]
    assert download(osf, tmp_path) == EVERYTHING
    assert "Secretname" not in caplog.text
    osf.requests.clear()
    download(osf, tmp_path)
    assert osf.requests == []
    assert len(download(osf, tmp_path, ["02", "12"])) == 7
    assert len(requested(osf)) == 3


@pytest.mark.parametrize("folder", [".", "Secretname/data/data/2/b/c"])
def test_series_and_marks_are_found_by_name_and_spare_the_archive(osf, tmp_path, caplog, folder):
    shutil.rmtree(tmp_path / "osf")
    moved = {f"{folder}/{name.rpartition('/')[2]}": body for name, body in EVERYTHING.items()}
    add(osf, tmp_path, moved)
    assert download(osf, tmp_path) == EVERYTHING
    assert len(requested(osf)) == len(EVERYTHING)
    assert "Secretname" not in caplog.text


def test_namesakes_are_told_apart_by_their_atlas_or_refused(osf, tmp_path):
    name = roi_file("OFC_LR", 2)
    copy = f"Secretname/{name}"
    add(osf, tmp_path, {name.replace("/AAL/", "/AAL3/"): b"of another atlas", copy: b"older"})
    with pytest.raises(InputError, match=r"different files named .*OFC_2\.mat") as caught:
        download(osf, tmp_path)
    assert "Secretname" not in str(caught.value)
    add(osf, tmp_path, {copy: SERIES[name]})
    assert download(osf, tmp_path) == EVERYTHING


@pytest.mark.parametrize(
    "folder", ["", "fmri_supp/", "a/Secretname/c/d/", "data\\fmri_supp\\", "../../", "/"]
)
def test_the_marks_are_found_anywhere_in_the_archive_and_only_they_are_written(
    osf, tmp_path, folder
):
    before = contents(tmp_path)
    twin = "__MACOSX/._sess_mark_Lee2014.mat"
    osf.files["/support"] = zipped(
        {f"{folder}sess_mark_Lee2014.mat": b"marks", f"{folder}Secretname": b"x", twin: b"x"}
    )
    download(osf, tmp_path)
    assert contents(tmp_path) == before | {
        f"ours/{name}": body for name, body in EVERYTHING.items()
    }
    assert not list((tmp_path / "ours").rglob("*Secretname*"))


@pytest.mark.parametrize(
    ("free", "what", "requests"),
    [(100, "the authors' BOLD", []), (300, "support.zip", ["/support"])],
)
def test_the_disk_must_hold_the_series_and_the_archive(
    osf, tmp_path, monkeypatch, free, what, requests
):
    for path in osf.files:  # so that the lists, which are larger than these files, pass
        osf.faults[path] = [{"no_length": path.endswith("/")}]
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=free))
    with pytest.raises(InputError, match=f"are needed for {what}"):
        download(osf, tmp_path)
    assert requested(osf) == requests


def test_what_a_kill_left_goes_even_if_nothing_is_missing(osf, tmp_path):
    download(osf, tmp_path)
    (tmp_path / "ours/.support.zip.part").mkdir()
    (tmp_path / "ours/.support.zip.part/support.zip").write_bytes(zipped(SUPPORT))
    (tmp_path / "ours/subj_masked_EPI/.another.mat.part").write_bytes(b"half")
    assert download(osf, tmp_path) == EVERYTHING


def test_osfs_checksums_are_verified(osf, tmp_path):
    name = roi_file("OFC_LR", 2)
    (path,) = (path for path, body in osf.files.items() if body == name.encode())
    osf.files[path] = name.upper().encode()
    with pytest.raises(InputError, match=r"OFC_2\.mat.*wrong checksum"):
        download(osf, tmp_path)
    whole = {MARKS, roi_file("vlPFC_L", 2), roi_file("vlPFC_R", 2)}  # the marks came first
    assert set(contents(tmp_path / "ours")) == whole


def test_a_missing_file_stops_the_download_before_it_starts(osf, tmp_path):
    with pytest.raises(InputError, match=r"lacks 3 of 6 files, such as .*F3TL_3\.mat"):
        download(osf, tmp_path, ["02", "03"])
    assert (requested(osf), contents(tmp_path / "ours")) == ([], {})


@pytest.mark.parametrize("answer", [b"<html>Maintenance</html>", b"\xff", b"{}", b'{"data": [1]}'])
def test_a_list_in_another_form_points_to_the_way_by_hand(osf, tmp_path, answer):
    osf.files["/top/"] = answer
    with pytest.raises(InputError, match=r"sent no list of files.*by hand"):
        download(osf, tmp_path)


@pytest.mark.parametrize(
    ("archive", "cause"),
    [
        (zipped({"Secretname.mat": b"x"}), "Neither the OSF folder nor"),
        (zipped({**SUPPORT, f"Secretname/{MARKS}": b"other"}), "different files named"),
        (zipped({f"Secretname/{MARKS}": b"marks"}, compress_type=9), "Deflate64"),
        (zipped({f"Secretname/{MARKS}": b"marks"}, flag_bits=1), "encrypted"),
        (zipped(SUPPORT, file_size=10**9), "over 100 MB"),
        (zipped(SUPPORT, compress_type=8), "damaged"),
        (zipped(SUPPORT)[:-30], "damaged"),
        (zipped({f"Secretname/{MARKS}": b"marks"}).replace(b"marks", b"m4rks"), "damaged"),
        (b"<html>Sign in</html>", "no zip archive"),
    ],
    ids=range(9),
)
def test_a_bad_archive_gets_a_message_on_every_run_and_leaves_no_name(
    osf, tmp_path, archive, cause
):
    osf.files["/support"] = archive
    for _ in range(2):
        with pytest.raises(InputError, match=f"{cause}.*copy .* to .*ours/{MARKS}") as caught:
            download(osf, tmp_path)
        assert contents(tmp_path / "ours") == {}
        assert "Secretname" not in "".join(traceback.format_exception(caught.value))
    (tmp_path / "ours/fmri_supp").mkdir()
    (tmp_path / "ours" / MARKS).write_bytes(b"marks")  # as the message says
    assert download(osf, tmp_path) == EVERYTHING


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
    with Server() as other:
        other.files["/moved"] = b"record"
        server.faults["/blobs/abc"] = [
            {"status": 302, "headers": {"Location": f"{other.url}/moved"}}
        ]
        download_records(f"{server.url}/blobs", rows, tmp_path / "redirected")
        other.shutdown()
    assert [headers["Authorization"] for _, headers in other.requests] == [None]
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
