package dev.loadproof.cli;

import dev.loadproof.report.result.Followup;
import dev.loadproof.report.result.Result;
import dev.loadproof.report.result.Run;
import dev.loadproof.schemas.Verdict;
import picocli.CommandLine.Option;

/** The exit status, as diff has it. */
final class ExitStatus {
    static final int MATCH = 0;
    static final int DIFFERS = 1;
    static final int NO_PROOF = 2;

    @Option(names = "--allow-unproven", description = "Count the verdict UNPROVEN as a pass.")
    private boolean allowUnproven;

    int of(Run run) {
        if (run.status() != Run.Status.COMPLETED) {
            return NO_PROOF;
        }
        Followup followup = run.followup();
        boolean isNothingLeft = followup != null && followup.notChecked().isEmpty();
        return run.listedResults().stream().mapToInt(this::of).max().orElse(isNothingLeft ? MATCH : NO_PROOF);
    }

    int of(Result result) {
        if (result.is(Verdict.MATCH) || (allowUnproven && result.is(Verdict.UNPROVEN))) {
            return MATCH;
        }
        return result.is(Verdict.MISMATCH) ? DIFFERS : NO_PROOF;
    }
}
