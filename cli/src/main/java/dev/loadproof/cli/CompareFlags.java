package dev.loadproof.cli;

import dev.loadproof.config.LoadproofException;
import dev.loadproof.model.option.Flag;
import dev.loadproof.model.option.TableOption;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** The flags that set a comparison's options. Each option declares its own, which has the name of its key. */
final class CompareFlags {
    private final Map<String, OptionSpec> declared = new LinkedHashMap<>();

    @Option(names = "--no-key", description = "Compare whole rows, and look for no key.")
    private boolean noKey;

    @Option(
            names = "--exclude-tables",
            split = ",",
            paramLabel = "PATTERN",
            description = "Leave these tables out of a sweep, as in tmp_*.")
    private @Nullable List<String> excludeTables;

    @Mixin
    private CsvFlags csv;

    @Spec
    void declareOn(CommandSpec command) {
        TableOption.all()
                .forEach(option ->
                        option.flag().ifPresent(flag -> declared.put(option.key(), specOf(option.key(), flag))));
        declared.values().forEach(command::addOption);
    }

    private static OptionSpec specOf(String key, Flag flag) {
        OptionSpec.Builder spec =
                OptionSpec.builder("--" + key).paramLabel(flag.label()).description(flag.description());
        return (switch (flag.shape()) {
                    case SWITCH -> spec.type(Boolean.class).arity("0");
                    case VALUE -> spec.type(String.class);
                    case LIST ->
                        spec.type(List.class).auxiliaryTypes(String.class).splitRegex(",");
                    case MAPPING ->
                        spec.type(Map.class)
                                .auxiliaryTypes(String.class, String.class)
                                .splitRegex(",");
                })
                .build();
    }

    Request request() {
        Request request = new Request();
        declared.forEach((key, flag) -> request.with(key, flag.getValue()));
        if (noKey && request.members().containsKey("key")) {
            throw LoadproofException.invalid("--key and --no-key contradict each other. Give one of them.");
        }
        return request.with("key", noKey ? List.of() : null)
                .with("excludeTables", excludeTables)
                .with("csv", csv.given());
    }
}
