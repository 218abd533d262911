"""Compares what samples.js read with the readings of pydicom, SimpleITK, mrcfile and Pillow."""

import json
import sys
import warnings
from collections import Counter
from pathlib import Path

import mrcfile
import numpy as np
import pydicom
import SimpleITK as sitk
from numpy.testing import assert_allclose
from PIL import Image

warnings.simplefilter("ignore")
sitk.ProcessObject.SetGlobalWarningDisplay(False)


class NoReference(Exception):
    """The other program cannot read the file."""


def reference(read, *args, **options):
    try:
        return read(*args, **options)
    except Exception as error:
        raise NoReference(str(error).splitlines()[-1][:100]) from error


def itk_affine(image):
    """In RAS, with the third axis of a volume for an image."""
    rank = min(image.GetDimension(), 3)
    affine = np.eye(4)
    direction = np.reshape(image.GetDirection(), (image.GetDimension(),) * 2)
    affine[:rank, :rank] = (direction * image.GetSpacing())[:rank, :rank]
    affine[:rank, 3] = image.GetOrigin()[:rank]
    return np.diag([-1, -1, 1, 1]) @ affine


def check_itk_geometry(case, image):
    """An image's third column is only a convention. Labels as NIfTI must lie where the input does."""
    rank = np.load(case["values"], mmap_mode="r").ndim
    columns = [*range(rank), 3]
    assert_allclose(case.get("spacing", [1] * rank), image.GetSpacing()[:rank][::-1], rtol=1e-5)
    assert_allclose(np.array(case["meta"]["affine"])[:, columns], itk_affine(image)[:, columns], atol=1e-3)
    labels = sitk.ReadImage(case["nifti"])
    if labels.GetDimension() == 3:
        assert_allclose(itk_affine(labels)[:, columns], itk_affine(image)[:, columns], atol=1e-3)


def chosen(case, values, has_channels):
    values = values[..., case["channel"]] if has_channels else values
    return values[case["frame"]] if "frames" in case["meta"] else values


def functional(data, group):
    """The elements of a functional group of the first frame, or else the file's own."""
    for name in ["PerFrameFunctionalGroupsSequence", "SharedFunctionalGroupsSequence"]:
        if data.get(name) and data.get(name)[0].get(group):
            return data.get(name)[0].get(group)[0]
    return data


def dicom_values(path):
    data = reference(pydicom.dcmread, path, force=True)
    if "TransferSyntaxUID" not in data.file_meta:
        raise NoReference("no transfer syntax")
    values = reference(lambda: data.pixel_array).astype(float)
    if "MOSAIC" in data.get("ImageType", []) or "TotalPixelMatrixRows" in data:
        raise NoReference("pydicom leaves tiles as they are stored")
    if data.get("RealWorldValueMappingSequence"):
        raise NoReference("pydicom applies no real-world mapping")
    if data.get("ModalityLUTSequence"):
        return data, pydicom.pixels.apply_modality_lut(data.pixel_array, data).astype(float)
    scale = functional(data, "PixelValueTransformationSequence")
    slope = float(data.get("DoseGridScaling", scale.get("RescaleSlope", 1)) or 1)
    return data, values * slope + float(scale.get("RescaleIntercept", 0) or 0)


def rising_order(data):
    """pydicom leaves frames as they are stored, and vicinal orders them by position."""
    groups = data.get("PerFrameFunctionalGroupsSequence", [])
    if int(data.get("NumberOfFrames") or 1) < 2 or not groups or "PlanePositionSequence" not in groups[0]:
        return slice(None), None
    directions = np.reshape(functional(data, "PlaneOrientationSequence").ImageOrientationPatient, (2, 3))
    positions = np.array([group.PlanePositionSequence[0].ImagePositionPatient for group in groups], float)
    order = np.argsort(positions @ np.cross(*directions))
    return order, positions[order]


def padded_like(case, ours, values):
    """The other programs leave padding as it is stored, where vicinal has NaN."""
    return np.where(np.isnan(ours), np.nan, values) if "noData" in case["meta"] else values


def check_dicom(case, ours):
    data, values = dicom_values(case["input"])
    order, positions = rising_order(data)
    # JPEG's decoders may round and spread colours in their own ways.
    is_rounded = data.file_meta.TransferSyntaxUID.endswith((".4.50", ".4.51", ".4.91", ".4.203"))
    slack = 3 if is_rounded else 1 if data.PhotometricInterpretation.startswith("YBR_FULL") else 0
    values = chosen(case, values[order], data.SamplesPerPixel == 3)
    if data.get("Modality") == "SEG" and ours.size != values.size:
        raise NoReference("pydicom does not restore empty frames")
    assert_allclose(ours, padded_like(case, ours, values.reshape(ours.shape)), rtol=1e-12, atol=slack)
    pixel = functional(data, "PixelMeasuresSequence").get("PixelSpacing")
    if pixel and min(pixel) > 0 and (ours.ndim == 2 or "spacing" in case):
        assert_allclose(case["spacing"][-2:], [float(step) for step in pixel], rtol=1e-9)
    if positions is not None:
        cells = np.array([[0, 0, z, 1] for z in range(len(positions))])
        assert_allclose((cells @ np.transpose(case["meta"]["affine"]))[:, :3] * [-1, -1, 1], positions, atol=1e-2)
        return "with an affine"
    if "affine" not in case["meta"]:
        return None
    affine = np.array(case["meta"]["affine"])[:3] * [[-1], [-1], [1]]
    directions = np.reshape(functional(data, "PlaneOrientationSequence").ImageOrientationPatient, (2, 3))
    assert_allclose(affine[:, :2], directions.T * case["spacing"][:-3:-1], atol=1e-3)
    assert_allclose(affine[:, 3], functional(data, "PlanePositionSequence").ImagePositionPatient)
    try:
        check_itk_geometry(case, reference(sitk.ReadImage, case["input"]))
    except NoReference:
        return "with an affine that ITK does not read"
    return "with an affine"


def check_series(case, ours):
    if "series" in case["meta"] or ours.ndim == 2:
        raise NoReference("the folder is not one volume")
    image = reference(sitk.ReadImage, sitk.ImageSeriesReader.GetGDCMSeriesFileNames(case["input"]))
    assert_allclose(ours, padded_like(case, ours, sitk.GetArrayFromImage(image).reshape(ours.shape)))
    if "affine" in case["meta"]:
        check_itk_geometry(case, image)
        return "with an affine"


def check_metaimage(case, ours):
    image = reference(sitk.ReadImage, case["input"])
    values = chosen(case, sitk.GetArrayFromImage(image), image.GetNumberOfComponentsPerPixel() > 1)
    np.testing.assert_array_equal(ours, values, strict=True)
    check_itk_geometry(case, image)
    return "with an affine"


def check_mrc(case, ours):
    with reference(mrcfile.open, case["input"], permissive=True) as file:
        if file.header.tobytes()[152:156] == b"IMOD":
            raise NoReference("mrcfile ignores IMOD's flags")
        np.testing.assert_array_equal(ours, chosen(case, file.data, False))
        header, voxel = file.header, file.voxel_size.tolist()
    if "affine" not in case["meta"]:
        assert min(voxel[: ours.ndim]) == 0
        return None
    affine = np.array(case["meta"]["affine"])[:3]
    order = [int(header[name]) - 1 for name in ["mapc", "mapr", "maps"]]
    assert_allclose(np.linalg.norm(affine[:, : ours.ndim], axis=0), np.take(voxel, order)[: ours.ndim], rtol=1e-6)
    a, b, c = (affine[:, :3] / np.linalg.norm(affine[:, :3], axis=0)).T[np.argsort(order)]
    assert_allclose(np.degrees(np.arccos([b @ c, a @ c, a @ b])), header.cellb.tolist(), atol=1e-4)
    start = [header.nxstart, header.nystart, header.nzstart]
    origin = header.origin.tolist()
    assert_allclose(affine[:, 3], origin if any(origin) else affine[:, :3] @ start, atol=1e-4)
    return "with an affine"


def check_bmp(case, ours):
    image = reference(Image.open, case["input"])
    values = np.asarray(image if case["meta"].get("indexed") else image.convert("RGB"))
    np.testing.assert_array_equal(ours, chosen(case, values, values.ndim == 3))


CHECKS = {"dicom": check_dicom, "series": check_series, "metaimage": check_metaimage, "mrc": check_mrc, "bmp": check_bmp}


def outcome_of(case):
    if "refusal" in case:
        print(f"refused: {case['refusal']}")
        return "refused"
    kind = "series" if Path(case["input"]).is_dir() else case["meta"]["format"]
    try:
        return f"{kind}: agree {CHECKS[kind](case, np.load(case['values'])) or 'without an affine'}"
    except NoReference as reason:
        print(f"no reference: {case['input']}: {reason}")
        return f"{kind}: read, with no reference"
    except Exception as error:
        print(f"DIFFERS: {case['input']}: {' '.join(str(error).split())[:400]}")
        return "differ"


counts = Counter(outcome_of(case) for case in json.loads(Path(sys.argv[1]).read_text()))
for outcome, count in sorted(counts.items()):
    print(f"{count:5} {outcome}")
sys.exit(counts["differ"] > 0)
