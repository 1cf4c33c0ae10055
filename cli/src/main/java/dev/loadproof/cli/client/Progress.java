package dev.loadproof.cli.client;

/** Hears how far a run has come. */
@FunctionalInterface
public interface Progress {
    Progress NONE = (finished, planned) -> {};

    void update(long finished, long planned);
}
