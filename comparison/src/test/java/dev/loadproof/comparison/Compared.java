package dev.loadproof.comparison;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loadproof.config.Names;
import dev.loadproof.model.outcome.CellValues;
import dev.loadproof.model.outcome.ChangedColumn;
import dev.loadproof.model.outcome.Counts;
import dev.loadproof.model.outcome.Details;
import dev.loadproof.model.outcome.MismatchKind;
import dev.loadproof.model.outcome.Outcome;
import dev.loadproof.model.outcome.SuspectedMismatch;
import dev.loadproof.model.outcome.UsedKey;
import java.util.List;

/** An outcome of any sort, with what the fingerprint handed to the diff: null where it settled the matter itself. */
record Compared(Outcome outcome, SuspectedMismatch suspicion) {

    /** The verdict with the accepted, changed, added and removed rows, which add up on both sides if they are exact. */
    static String counts(Compared result) {
        assertThat(result.error()).isNull();
        Counts rows = result.rows();
        if (rows.exact()) {
            assertThat(rows.unchanged() + rows.accepted() + rows.changed())
                    .isEqualTo(rows.source() - rows.removed())
                    .isEqualTo(rows.target() - rows.added());
        } else {
            assertThat(rows.unchanged()).isZero();
        }
        return result.verdict() + " ok" + rows.accepted() + " ~" + rows.changed() + " +" + rows.added() + " -"
                + rows.removed() + (rows.exact() ? "" : " at least");
    }

    String verdict() {
        return outcome.verdict();
    }

    boolean isMatch() {
        return outcome instanceof Outcome.Match;
    }

    boolean neededTheDiff() {
        return suspicion != null;
    }

    /** The target's name, without its schema and in lower case. */
    String table() {
        return Names.fold(outcome.ref().target().replaceFirst(".*[.]", ""));
    }

    String error() {
        return outcome instanceof Outcome.NoProof none && none.why() == Outcome.Why.ERROR ? none.reason() : null;
    }

    Counts rows() {
        return outcome.rows();
    }

    Details details() {
        return outcome.details();
    }

    CellValues values() {
        return details().values();
    }

    List<CellValues.Row> differences() {
        return values().rows();
    }

    List<MismatchKind> kinds() {
        return outcome instanceof Outcome.Mismatch mismatch ? mismatch.kinds() : List.of();
    }

    List<ChangedColumn> columns() {
        return mismatch().columns();
    }

    UsedKey.Origin keyOrigin() {
        return mismatch().key().origin();
    }

    Outcome.Mismatch mismatch() {
        assertThat(outcome).isInstanceOf(Outcome.Mismatch.class);
        return (Outcome.Mismatch) outcome;
    }
}
