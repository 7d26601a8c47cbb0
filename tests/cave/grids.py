import numpy as np
from scipy import ndimage


def blobs(seed, share, shape=(24, 31)):
    field = ndimage.gaussian_filter(np.random.default_rng(seed).random(shape), 1.2)
    return np.pad(field < np.quantile(field, share), 1)
