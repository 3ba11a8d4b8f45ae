"""Writes each test image, and beside it NAME.png: what Pillow (libjpeg, libwebp) decodes.

Needs ImageMagick, and cjpeg and djpeg of libjpeg-turbo 3.
"""

import subprocess

import numpy as np
from PIL import Image, ImageOps

y, x = np.mgrid[:19, :27]
alpha = np.clip(20 * (x + y) - 60, 0, 255)
pixels = np.dstack([np.where(x > 12, 250, 10), 13 * y, np.where(y > 8, 9 * x, 240), alpha]).astype(np.uint8)
rgba = Image.fromarray(pixels)
rgb = rgba.convert("RGB")
PROFILE = bytes(range(200))


def save(name, image, expected=None, **options):
    image.save(name, **options)
    (expected or ImageOps.exif_transpose(Image.open(name))).convert("RGBA").save(f"{name}.png", icc_profile=None, exif=b"")


def build_exif(orientation):
    exif = Image.Exif()
    exif[0x112] = orientation
    return exif


save("444.jpg", rgb, subsampling=0, icc_profile=PROFILE, dpi=(300, 150))
save("422.jpg", rgb, subsampling=1)
save("420-progressive.jpg", rgb, subsampling=2, progressive=True)
save("gray.jpg", rgb.convert("L"))
save("cmyk.jpg", rgb.convert("CMYK"))
save("lossy.webp", rgb)
save("lossy-alpha.webp", rgba, icc_profile=PROFILE)
save("lossless-rotated.webp", rgba, lossless=True, exif=build_exif(6))
save("lossless.webp", Image.fromarray(np.random.default_rng(1).binomial(40, 0.5, (19, 27, 3)).astype(np.uint8)), lossless=True)
save("rgb.bmp", rgb, dpi=(300, 150))
save("palette.bmp", rgb.quantize(20))
save("alpha.bmp", rgba, expected=rgba)
save("padded.bmp", Image.fromarray(pixels * np.uint8([1, 1, 1, 0])), expected=rgb)
save("alpha.gif", rgba.quantize(20))
save("run-length.tga", rgba, rle=True)
save("top-down.tga", rgb, orientation=1)
save("palette.tga", rgb.quantize(20))
save("gray-alpha.tga", rgba.convert("LA"))
save("lzw.tif", rgba, compression="tiff_lzw", tiffinfo={317: 2}, strip_size=1000)
for orientation in range(2, 9):
    save(f"orientation{orientation}.jpg", rgb.crop((8, 4, 17, 11)), exif=build_exif(orientation), optimize=True)

for name, command in {
    "run-length.bmp": "convert rgb.bmp -colors 20 -compress RLE BMP3:-",
    "os2.bmp": "convert rgb.bmp -colors 9 BMP2:-",
    "lossy-565.bmp": "convert rgb.bmp -define bmp:subtype=RGB565 BMP:-",
    "ycck.jpg": "convert rgb.bmp -colorspace CMYK -interlace Plane JPEG:-",
    "410.jpg": "convert rgb.bmp -sampling-factor 4x2 JPEG:-",
    "rgb.jpg": "cjpeg -rgb -optimize rgb.bmp",
    "411-scans.jpg": "echo '0;1;2;' | cjpeg -sample 4x1 -restart 3B -optimize -scans /dev/stdin rgb.bmp",
    "12-bit.jpg": "convert rgb.bmp PPM:- | cjpeg -precision 12",
}.items():
    subprocess.run(f"{command} > {name}", shell=True, check=True)
    if name == "12-bit.jpg":
        subprocess.run(f"djpeg {name} | convert - -strip PNG32:{name}.png", shell=True, check=True)
    else:
        Image.open(name).convert("RGBA").save(f"{name}.png")
