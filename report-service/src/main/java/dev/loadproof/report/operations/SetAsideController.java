package dev.loadproof.report.operations;

import dev.loadproof.configuration.HttpSettings.TokenRole;
import dev.loadproof.platform.http.Caller;
import dev.loadproof.report.alert.SetAside;
import java.util.List;
import java.util.Map;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RestController;

@RestController
record SetAsideController(SetAside setAside) {
    @GetMapping("/api/v1/alerts/set-aside")
    Map<String, List<SetAside.Entry>> list(Caller caller) {
        require(caller);
        return Map.of("messages", setAside.list());
    }

    @PostMapping("/api/v1/alerts/set-aside/resend")
    Map<String, Integer> resend(Caller caller) {
        require(caller);
        return Map.of("resent", setAside.resend());
    }

    private static void require(Caller caller) {
        caller.require(TokenRole.RUN);
        caller.requireAllTables();
    }
}
