package dev.loadproof.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import dev.loadproof.config.Names;
import dev.loadproof.report.result.Documents;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;
import org.yaml.snakeyaml.Yaml;
import tools.jackson.databind.JsonNode;

class OpenApiTest {
    @Test
    void describesExactlyTheRoutesThatTheControllersHave() {
        Set<String> served = new TreeSet<>();
        for (JavaClass type : new ClassFileImporter().importPackages("dev.loadproof.load", "dev.loadproof.report")) {
            if (type.isAnnotatedWith(RestController.class)) {
                RequestMapping base = type.reflect().getAnnotation(RequestMapping.class);
                Stream.of(type.reflect().getDeclaredMethods())
                        .map(method -> AnnotatedElementUtils.findMergedAnnotation(method, RequestMapping.class))
                        .filter(Objects::nonNull)
                        .forEach(route -> served.add(Names.fold(route.method()[0].name()) + " "
                                + ((base == null ? "" : base.value()[0]) + String.join("", route.path()))
                                        .replaceAll(":[^}]*", "")));
            }
        }
        JsonNode paths = Documents.JSON
                .<JsonNode>valueToTree(
                        new Yaml().load(getClass().getResourceAsStream("/dev/loadproof/report/web/openapi.yaml")))
                .path("paths");
        assertThat(paths.propertyStream()
                        .flatMap(path -> path.getValue().propertyNames().stream()
                                .map(method -> method + " /api/v1" + path.getKey())))
                .containsExactlyInAnyOrderElementsOf(
                        served.stream().filter(route -> route.contains("/api/")).toList());
    }
}
