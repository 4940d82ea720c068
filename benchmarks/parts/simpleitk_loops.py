"""What a user would write with SimpleITK, as the peer of several commands: `python simpleitk_loops.py JOB ...`."""

import json
import sys
from pathlib import Path

import SimpleITK as sitk


def read(series: str) -> sitk.Image:
    return sitk.ReadImage(sitk.ImageSeriesReader.GetGDCMSeriesFileNames(series))


def convert(output: str, *all_series: str) -> None:
    for series in all_series:
        sitk.WriteImage(read(series), Path(output, f"{Path(series).name}.nii.gz"))


def measure(output: str, label_file: str, *all_series: str) -> None:
    figures = {}
    for series in all_series:
        scan, statistics = read(series), sitk.LabelIntensityStatisticsImageFilter()
        orientation = sitk.DICOMOrientImageFilter.GetOrientationFromDirectionCosines(scan.GetDirection())
        label = sitk.DICOMOrient(sitk.ReadImage(label_file, sitk.sitkUInt8), orientation)
        label.CopyInformation(scan)
        statistics.ComputePerimeterOff()
        statistics.Execute(label, scan)
        volume_ml, mean_hu = statistics.GetPhysicalSize(1) / 1000, statistics.GetMean(1)
        figures[Path(series).name] = {"volume_ml": volume_ml, "mean_hu": mean_hu}
    Path(output).write_text(json.dumps(figures), encoding="utf-8")


if __name__ == "__main__":
    {"read": read, "convert": convert, "measure": measure}[sys.argv[1]](*sys.argv[2:])
