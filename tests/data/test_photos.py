"""Photos as samples, and back again as a repainted PNG."""

import io
import struct
import zlib
from importlib.resources import files

import numpy as np
import pytest
from PIL import Image, ImageFile, ImageOps
from sklearn.datasets import load_digits, load_sample_image
from sklearn.metrics import pairwise_distances_argmin

import cmeans
from cmeans.data.decoding import is_image
from cmeans.data.examples import Source
from cmeans.data.photo import photo_dataset
from cmeans.text import InputError, words
from cmeans.view.export.repainting import PhotoPalette, repainted_png

EN = words("en")
NOISE = np.random.default_rng(0).integers(0, 256, (30, 40, 4), np.uint8)
GRAYS = NOISE[..., 0]


def saved(pixels, kind="PNG", mode=None, **options):
    image, file = Image.fromarray(pixels), io.BytesIO()
    (image.convert(mode) if mode else image).save(file, kind, **options)
    return file.getvalue()


def repainted(dataset, k=4, *run, **settings):
    history = cmeans.fit(dataset.X, k, *run, **settings)
    return history, Image.open(io.BytesIO(repainted_png(dataset, history, EN, bool)))


def by_nearest(pixels, centers):
    nearest = pairwise_distances_argmin(pixels.reshape(-1, 3).astype(float), centers)
    return np.rint(centers)[nearest].reshape(pixels.shape)


def rows_of(pixels):
    return sorted(map(tuple, pixels.reshape(-1, 3).tolist()))


def refusal(raw):
    with pytest.raises(InputError) as caught:
        photo_dataset(raw)
    return EN.show(caught.value.message)


def test_the_sample_photo_gives_the_same_pixels_everywhere():
    dataset, whole = Source("photo", scale="zscore").load(), load_sample_image("china.jpg")
    # A JPEG decoder that rounds otherwise would change every link to it.
    assert dataset.fingerprint == "b9d5aac0cdbc0027859fc039"
    assert set(rows_of(dataset.X)) <= set(rows_of(whole))
    assert dataset.X.mean(axis=0) == pytest.approx(whole.mean(axis=(0, 1)), abs=2)
    license_text = files("sklearn").joinpath("datasets/images/README.txt").read_text("utf-8")
    assert "danielbuechele" in license_text and "licenses/by/2.0" in license_text
    history, png = repainted(dataset, 8)
    assert np.array_equal(png.convert("RGB"), by_nearest(whole, history.centers))
    assert "danielbuechele on Flickr, CC BY 2.0" in png.info["Copyright"]
    assert PhotoPalette.of(dataset, history).sizes(dataset.photo) == (819_840, 102_480 + 24)


def test_the_digits_are_scikit_learns():
    dataset, digits = Source("digits").load(), load_digits()
    assert np.array_equal(dataset.X.reshape(-1, 8, 8), digits.images)
    assert [EN.show(dataset.class_names[c])[-1] for c in dataset.classes] == [
        *map(str, digits.target)
    ]


@pytest.mark.parametrize(
    ("raw", "expected"),
    [
        (saved(NOISE[..., :3]), NOISE[..., :3]),
        (saved(NOISE[..., :3], "WEBP", lossless=True), NOISE[..., :3]),
        (saved(GRAYS), GRAYS[..., None].repeat(3, 2)),
        (saved(GRAYS, mode="P"), GRAYS[..., None].repeat(3, 2)),
        (saved(GRAYS.astype(np.uint16) * 257), GRAYS[..., None].repeat(3, 2)),
        (saved(GRAYS > 99), 255 * (GRAYS > 99)[..., None].repeat(3, 2)),
    ],
    ids=["RGB", "WebP", "gray", "palette", "16 bits", "1 bit"],
)
def test_every_pixel_of_a_small_picture_is_a_sample(raw, expected):
    dataset = photo_dataset(raw)
    assert rows_of(dataset.X) == rows_of(expected) and dataset.notes == ()
    assert np.array_equal(dataset.X[dataset.photo.nearest], expected)
    history, png = repainted(dataset, 2)
    assert np.array_equal(png.convert("RGB"), by_nearest(expected, history.centers))


@pytest.mark.parametrize("options", [{"mode": "CMYK"}, {"progressive": True}])
def test_jpegs_keep_their_colors(options):
    dataset = photo_dataset(saved(np.full((16, 16, 3), (200, 30, 90), np.uint8), "JPEG", **options))
    assert pytest.approx(np.tile([200, 30, 90], (256, 1)), abs=2) == dataset.X


@pytest.mark.parametrize("levels", [(0, 255), (0, 90, 255)])
def test_transparent_pixels_are_not_clustered_and_stay_transparent(levels):
    pixels = NOISE.copy()
    alpha = pixels[..., 3] = np.array(levels)[NOISE[..., 3] % len(levels)]
    dataset = photo_dataset(saved(pixels))
    assert rows_of(dataset.X) == rows_of(pixels[alpha > 0][:, :3])
    history, png = repainted(dataset)
    result = np.asarray(png.convert("RGBA"))
    assert np.array_equal(result[..., 3], alpha) and not result[alpha == 0].any()
    expected = by_nearest(pixels[..., :3], history.centers)
    assert np.array_equal(result[alpha > 0][:, :3], expected[alpha > 0])


@pytest.mark.parametrize("pixels", [GRAYS, GRAYS.astype(np.uint16)], ids=["8 bits", "16 bits"])
def test_one_gray_can_be_the_transparent_one(pixels):
    clear = int(GRAYS[0, 0])
    assert photo_dataset(saved(pixels, transparency=clear)).n == np.count_nonzero(pixels != clear)


@pytest.mark.parametrize("orientation", range(1, 9))
def test_a_photo_is_upright_and_its_camera_and_place_stay_behind(orientation):
    exif = Image.Exif()
    exif.update({0x0112: orientation, 0x010F: "SecretCam", 0x8825: {1: "N", 2: (48.0, 8.0, 1.0)}})
    raw = saved(NOISE[..., :3], "JPEG", exif=exif, comment="SecretNote")
    upright = np.asarray(ImageOps.exif_transpose(Image.open(io.BytesIO(raw))))
    dataset = photo_dataset(raw)
    history, png = repainted(dataset)
    assert (dataset.photo.width, dataset.photo.height) == png.size
    assert np.array_equal(dataset.X[dataset.photo.nearest], upright)
    assert np.array_equal(png.convert("RGB"), by_nearest(upright, history.centers))
    assert not png.getexif() and png.info == {} and b"Secret" not in dataset.photo.small


@pytest.mark.parametrize(
    ("k", "algorithm", "settings"),
    [(3, "hierarchical", {"linkage": "average"}), (None, "dbscan", {"eps": 18, "min_samples": 3})],
)
def test_the_png_follows_a_partition_that_centers_do_not_give(k, algorithm, settings):
    dataset = photo_dataset(saved(NOISE[..., :3]))
    history, png = repainted(dataset, k, algorithm, **settings)
    labels, result = history.labels[dataset.photo.nearest], np.asarray(png.convert("RGB"))
    assert np.array_equal(result[labels >= 0], np.rint(history.centers)[labels[labels >= 0]])
    assert np.array_equal(result[labels < 0], NOISE[..., :3][labels < 0])


def test_bad_files_are_refused_before_they_are_decoded(monkeypatch):
    files = {
        kind: saved(NOISE[..., :3], kind) for kind in ("JPEG", "PNG", "WEBP", "GIF", "TIFF", "BMP")
    }
    header = b"IHDR" + struct.pack(">II", 30_000, 20_000) + files["PNG"][24:29]
    huge = files["PNG"][:12] + header + struct.pack(">I", zlib.crc32(header)) + files["PNG"][33:]
    monkeypatch.setattr(ImageFile.ImageFile, "load", lambda _: pytest.fail("it was decoded"))
    assert "30,000 × 20,000 pixels, and the limit is 65 million" in refusal(huge)
    for kind in ("JPEG", "PNG", "WEBP"):
        for end in (14, 100, len(files[kind]) // 2, -20):
            assert "damaged or cut short" in refusal(files[kind][:end])
    assert "damaged" in refusal(files["PNG"][:500] + b"flip" + files["PNG"][504:])
    for kind in ("GIF", "TIFF", "BMP"):
        assert (
            refusal(files[kind])
            == f"{kind} pictures cannot be read; save it as a JPEG, PNG or WebP."
        )
    assert "Most Compatible" in refusal(b"\0\0\0\x18ftypheic\0\0\0\0mif1heic")


def test_a_wholly_transparent_picture_is_refused():
    assert "Every pixel" in refusal(saved(np.zeros((4, 4, 4), np.uint8)))


def test_a_file_with_wrong_bytes_is_read_or_refused():
    rng, outcomes = np.random.default_rng(1), set()
    for kind in ("JPEG", "PNG", "WEBP") * 40:
        raw = np.frombuffer(saved(NOISE[:8, :8, :3], kind), np.uint8).copy()
        raw[rng.integers(12, len(raw), 2)] = rng.integers(0, 256, 2)
        try:
            outcomes.add(photo_dataset(raw.tobytes()).d)
        except InputError as error:
            outcomes.add(error.message.key)
    assert {3, "photo.damaged"} <= outcomes <= {3, "photo.damaged", "photo.too_large"}


@pytest.mark.parametrize("text", ["BMI,age\n20,30", "MM,II\n1,2", "GIF8,x\n1,2", "<table><td>1"])
def test_a_table_is_not_taken_for_a_picture(text):
    assert not is_image(text.encode())


def test_noise_keeps_its_color_in_the_png_as_on_screen():
    pixels = np.full((6, 10, 3), 100, np.uint8)
    pixels[:3], pixels[0, 0] = 104, (250, 0, 0)
    history, png = repainted(photo_dataset(saved(pixels)), None, "dbscan", eps=10, min_samples=5)
    expected = np.full_like(pixels, 102)
    expected[0, 0] = pixels[0, 0]
    assert history.k == 1 and np.array_equal(png.convert("RGB"), expected)


def test_a_picture_given_as_a_table_is_called_a_picture():
    with pytest.raises(InputError, match="This is a picture"):
        cmeans.cluster(saved(NOISE), 2)
