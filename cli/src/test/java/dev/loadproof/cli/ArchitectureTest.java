package dev.loadproof.cli;

import static com.tngtech.archunit.core.domain.JavaCall.Predicates.target;
import static com.tngtech.archunit.core.domain.properties.HasName.Predicates.nameMatching;
import static com.tngtech.archunit.core.domain.properties.HasOwner.Predicates.With.owner;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.junit.AnalyzeClasses;
import com.tngtech.archunit.junit.ArchTest;
import com.tngtech.archunit.lang.ArchRule;
import com.tngtech.archunit.library.Architectures;
import dev.loadproof.config.LoadproofException;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

@AnalyzeClasses(packages = "dev.loadproof", importOptions = WithoutTests.class)
class ArchitectureTest {
    private static final Map<String, List<String>> MAY_USE = Map.ofEntries(
            Map.entry("model", List.of()),
            Map.entry("schemas", List.of()),
            Map.entry("configuration", List.of("model")),
            Map.entry("warehouse", List.of("model")),
            Map.entry("files", List.of("warehouse", "model")),
            Map.entry("comparison", List.of("files", "warehouse", "model")),
            Map.entry("platform", List.of("schemas", "configuration", "model")),
            Map.entry("load", List.of("platform", "schemas", "files", "warehouse", "configuration", "model")),
            Map.entry(
                    "fingerprint",
                    List.of("platform", "schemas", "comparison", "files", "warehouse", "configuration", "model")),
            Map.entry(
                    "diff",
                    List.of("platform", "schemas", "comparison", "files", "warehouse", "configuration", "model")),
            Map.entry("report", List.of("platform", "schemas", "configuration", "model")));

    @ArchTest
    static final ArchRule MODULES_FOLLOW_THE_ARROWS = modules();

    @ArchTest
    static final ArchRule LIBRARIES_HAVE_NO_SPRING = noClasses()
            .that()
            .resideInAnyPackage(
                    "dev.loadproof.schemas..",
                    "dev.loadproof.model..",
                    "dev.loadproof.config..",
                    "dev.loadproof.configuration..",
                    "dev.loadproof.warehouse..",
                    "dev.loadproof.files..",
                    "dev.loadproof.comparison..")
            .should()
            .dependOnClassesThat()
            .resideInAPackage("org.springframework..");

    @ArchTest
    static final ArchRule STAGES_HAVE_NO_SPRING_OR_KAFKA = noClasses()
            .that()
            .resideInAnyPackage(
                    "dev.loadproof.load.*..", "dev.loadproof.fingerprint.*..", "dev.loadproof.report.result..")
            .or()
            .haveNameMatching(".*\\.Loader")
            .should()
            .dependOnClassesThat()
            .resideInAnyPackage(
                    "org.springframework..",
                    "org.apache.kafka..",
                    "dev.loadproof.platform",
                    "dev.loadproof.platform.kafka..",
                    "dev.loadproof.platform.http..",
                    "dev.loadproof.platform.control..");

    @ArchTest
    static final ArchRule THE_CORE_HAS_NO_AVRO = noClasses()
            .that()
            .resideInAnyPackage(
                    "dev.loadproof.model..",
                    "dev.loadproof.config..",
                    "dev.loadproof.warehouse..",
                    "dev.loadproof.files..",
                    "dev.loadproof.comparison..",
                    "dev.loadproof.diff..",
                    "dev.loadproof.load.*..",
                    "dev.loadproof.fingerprint.plan..",
                    "dev.loadproof.fingerprint.estimate..",
                    "dev.loadproof.cli.client..")
            .should()
            .dependOnClassesThat()
            .resideInAnyPackage("org.apache.avro..", "dev.loadproof.schemas.events..");

    @ArchTest
    static final ArchRule THE_MODEL_HAS_NO_JDBC = noClasses()
            .that()
            .resideInAnyPackage("dev.loadproof.model..", "dev.loadproof.config..")
            .should()
            .dependOnClassesThat()
            .resideInAPackage("java.sql..");

    @ArchTest
    static final ArchRule ONE_PLACE_MAKES_VERDICTS =
            onlyMadeIn("Outcome.(Match|Mismatch)", "Verdicts|OutcomeReader|Outcome.\\w+");

    @ArchTest
    static final ArchRule ROWS_PASS_THE_GATE = onlyMadeIn("CellValues.Row", "Disclosure|ValueChunks|CellValues.Row");

    @ArchTest
    static final ArchRule ONLY_THE_GATE_HANDS_OUT_WHAT_QUOTES_CELLS = noClasses()
            .that()
            .haveNameNotMatching(".*\\.(Disclosure|Main|LoadproofException)")
            .should()
            .callMethod(LoadproofException.class, "detail");

    @ArchTest
    static final ArchRule NO_TWO_PACKAGES_IMPORT_EACH_OTHER =
            slices().matching("dev.loadproof.(**)").should().beFreeOfCycles();

    private static ArchRule onlyMadeIn(String types, String makers) {
        return noClasses()
                .that()
                .haveNameNotMatching(".*\\.(" + makers + ")")
                .should()
                .callConstructorWhere(target(owner(nameMatching(".*\\." + types))));
    }

    /** The model also holds the package config, whose name the release has fixed. */
    private static String[] packagesOf(String module) {
        return (module.equals("model") ? Stream.of("model", "config") : Stream.of(module))
                .map(name -> "dev.loadproof." + name + "..")
                .toArray(String[]::new);
    }

    private static ArchRule modules() {
        Architectures.LayeredArchitecture modules = layeredArchitecture()
                .consideringOnlyDependenciesInLayers()
                .layer("cli")
                .definedBy("dev.loadproof.cli..");
        for (String module : MAY_USE.keySet()) {
            modules = modules.layer(module).definedBy(packagesOf(module));
        }
        for (Map.Entry<String, List<String>> module : MAY_USE.entrySet()) {
            modules = module.getValue().isEmpty()
                    ? modules.whereLayer(module.getKey()).mayNotAccessAnyLayer()
                    : modules.whereLayer(module.getKey())
                            .mayOnlyAccessLayers(module.getValue().toArray(String[]::new));
        }
        return modules;
    }
}
