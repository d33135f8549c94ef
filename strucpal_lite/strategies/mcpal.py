"""McPAL and StrucPAL: ask where the expected gain, times the density, is largest."""

from dataclasses import dataclass

from ..checks import Floats, check_count, check_kernel, check_positive
from ..density import Density, as_density, density_weights
from ..gain import unchecked_gain
from ..kernels import KernelFunction, MixtureKernel
from ..pool import Pool


@dataclass(eq=False)
class McPAL:
    """Multi-class probabilistic active learning: ``score = gain * density``.

    Parameters
    ----------
    kernel : callable
        Decides which labels count as near a candidate.
    max_labels, prior
        As in `mcpal_gain`.
    density : "parzen", "uniform", a Mixture, or one weight per pool row
        The Parzen density uses `kernel`. It is exact for up to 10,000 rows, and sampled above.
    """

    kernel: KernelFunction
    max_labels: int = 2
    prior: float = 1.0
    density: Density = "parzen"

    def __post_init__(self) -> None:
        check_kernel(self.kernel)
        check_count(self.max_labels, "max_labels")
        check_positive(self.prior, "prior")
        self.density = as_density(self.density)

    def score(self, pool: Pool) -> Floats:
        """Return gain times density for every row."""
        gain = unchecked_gain(pool.frequencies(self.kernel), self.max_labels, self.prior)
        return gain * density_weights(self.density, self.kernel, pool)


class StrucPAL(McPAL):
    """McPAL with a `GMMKernel` or `RWMKernel`, and the density of that kernel's mixture."""

    def __init__(self, kernel: MixtureKernel, max_labels: int = 2, prior: float = 1.0) -> None:
        if not isinstance(kernel, MixtureKernel):
            raise ValueError(
                f"StrucPAL needs a GMMKernel or an RWMKernel, not {kernel!r}. "
                "McPAL takes any kernel."
            )
        super().__init__(kernel, max_labels, prior, density=kernel.mixture)
