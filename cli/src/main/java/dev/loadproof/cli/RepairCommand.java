package dev.loadproof.cli;

import dev.loadproof.config.Json;
import dev.loadproof.config.LoadproofException;
import java.util.concurrent.Callable;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "repair",
        description = "Print the SQL that would make the target equal to the source. None of it is run.",
        exitCodeList = {
            "0:The whole script was printed; it is empty for equal tables.",
            "2:There is no script, and standard error says why."
        },
        footer = {
            "",
            "Examples:",
            "  loadproof repair erp:public.orders wh:raw.orders > repair.sql",
            "  loadproof repair --pair migration --table orders customers > repair.sql"
        })
final class RepairCommand implements Callable<Integer> {
    @Parameters(
            index = "0",
            arity = "0..1",
            paramLabel = "SOURCE",
            description = "What is trusted, written as for compare.")
    private @Nullable String source;

    @Parameters(
            index = "1",
            arity = "0..1",
            paramLabel = "TARGET",
            description = "The table that the script changes, or a pattern.")
    private @Nullable String target;

    @Option(
            names = "--pair",
            paramLabel = "NAME",
            description = "Repair this pair from loadproof.yml, instead of SOURCE and TARGET.")
    private @Nullable String pair;

    @Mixin
    private CompareFlags options;

    @Mixin
    private Output output;

    @Mixin
    private ServerOptions server;

    private boolean isEmpty = true;

    @Override
    public Integer call() {
        if (pair == null ? target == null : source != null) {
            throw LoadproofException.invalid(
                    "Give either SOURCE and TARGET, or --pair NAME. See loadproof repair --help.");
        }
        Request asked = options.request()
                .with("pair", pair)
                .with("source", Request.located(source))
                .with("target", Request.located(target));
        server.client().repair(asked.members(), this::print);
        if (!output.isForPeople()) {
            output.out().println(isEmpty ? "{\"script\": \"\"}" : "\"}");
        }
        if (output.out().checkError()) {
            throw LoadproofException.invalid(
                    "The script could not be written whole. Make room for it, and do not run what was written.");
        }
        if (isEmpty) {
            output.err().println("There is nothing to repair.");
        }
        return ExitStatus.MATCH;
    }

    private void print(String part) {
        output.out()
                .print(
                        !output.isForPeople()
                                ? (isEmpty ? "{\"script\": \"" : "") + StringUtils.unwrap(Json.write(part), '"')
                                : part);
        isEmpty = false;
    }
}
