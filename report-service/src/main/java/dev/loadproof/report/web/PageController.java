package dev.loadproof.report.web;

import dev.loadproof.config.LoadproofException;
import java.util.Map;
import org.springframework.core.io.ClassPathResource;
import org.springframework.core.io.Resource;
import org.springframework.http.CacheControl;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RestController;

/** Serves the page and its assets. They hold no data, so they need no token. */
@RestController
class PageController {
    private static final String POLICY = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
            + "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
            + "require-trusted-types-for 'script'; trusted-types 'none'";
    private static final Map<String, String> TYPES =
            Map.of("html", "text/html", "css", "text/css", "js", "text/javascript", "svg", "image/svg+xml");

    @GetMapping("/")
    ResponseEntity<Resource> page() {
        return file("index", "html");
    }

    @GetMapping("/assets/{name:[a-z-]+}.{extension:css|js|svg}")
    ResponseEntity<Resource> file(@PathVariable String name, @PathVariable String extension) {
        Resource file = new ClassPathResource(name + "." + extension, PageController.class);
        if (!file.exists()) {
            throw LoadproofException.notFound(
                    "The web report has no file " + file.getFilename() + ". Reload the page.");
        }
        return ResponseEntity.ok()
                .header("Content-Type", TYPES.get(extension) + ";charset=UTF-8")
                .header("Content-Security-Policy", POLICY)
                .header("X-Content-Type-Options", "nosniff")
                .header("Referrer-Policy", "same-origin")
                .cacheControl(CacheControl.noCache())
                .body(file);
    }

    @GetMapping(path = "/openapi.yaml", produces = "application/yaml")
    Resource openApi() {
        return new ClassPathResource("openapi.yaml", PageController.class);
    }
}
