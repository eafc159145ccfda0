"""The experiments of Takeno et al. (2014), section 3."""
