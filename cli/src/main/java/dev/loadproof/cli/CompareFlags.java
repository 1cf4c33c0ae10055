package dev.loadproof.cli;

import dev.loadproof.config.LoadproofException;
import dev.loadproof.model.option.TableOption;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The flags that set a comparison's options. Each option declares its own, which has the name of its key. */
final class CompareFlags extends RequestFlags {

    @Option(names = "--no-key", description = "Compare whole rows, and look for no key.")
    private boolean noKey;

    @Option(names = "--no-track", description = "Change no table's state, and raise no alert.")
    private boolean noTrack;

    @Option(
            names = "--exclude-tables",
            split = ",",
            paramLabel = "PATTERN",
            description = "Leave these tables out of a sweep, as in tmp_*.")
    private @Nullable List<String> excludeTables;

    @Option(
            names = "--table",
            arity = "1..*",
            split = ",",
            paramLabel = "TABLE",
            description = "Only these tables of the pair or the sweep, as in orders or sales_*.")
    private @Nullable List<String> tables;

    @Mixin
    private CsvFlags csv;

    CompareFlags() {
        TableOption.all().forEach(option -> option.flag().ifPresent(flag -> declare(option.key(), flag)));
    }

    @Override
    Request request() {
        Request request = super.request();
        if (noKey && request.members().containsKey("key")) {
            throw LoadproofException.invalid("--key and --no-key contradict each other. Give one of them.");
        }
        return request.with("key", noKey ? List.of() : null)
                .with("track", noTrack ? "false" : null)
                .with("excludeTables", excludeTables)
                .with("table", tables)
                .with("csv", csv.given());
    }
}
