package rigbay.system.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.grack.nanojson.JsonObject;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import rigbay.simulator.Card;
import rigbay.simulator.Event;
import rigbay.simulator.Fault;
import rigbay.simulator.Machine;
import rigbay.simulator.Platform;
import rigbay.simulator.Stage;
import rigbay.simulator.Use;
import rigbay.system.Child;
import rigbay.system.Sandbox;
import rigbay.system.swap.Lamps;

class DoctorTest extends CommandTest {
  private static final Card FIRST = Card.nvidia(1);
  private static final Card SECOND = Card.nvidia(2);

  @Test
  void aSoundDeviceShowsItsFactoryAndItsQuirksWithTheirSources() throws Exception {
    String report = box.rigbay("doctor").exits(0).out();

    assertThat(report)
        .containsPattern("^cpu0 .*: ok\n")
        .contains("rigbay.vendor.pocl", "pocl-signal-handlers", "source: reproduced on PoCL")
        .containsPattern("GL sharing +unavailable: ");
  }

  @Test
  void eachFaultQuarantinesItsOwnCardAndLeavesNoFile() throws Exception {
    Card third = Card.nvidia(3);
    Machine machine =
        simulated().driver("nvidia", Platform.nvidia(FIRST, SECOND, third, Card.nvidia(4)));
    machine.faults(
        "nvidia",
        Fault.error(Stage.CONTEXT, -59).everySecond().on(FIRST),
        Fault.wrongResults().on(SECOND),
        Fault.crash(Stage.KERNEL).on(third));
    List<String> withCoreDumps =
        List.of("sh", "-c", "ulimit -c \"$(ulimit -Hc)\"; exec \"$@\"", "-");

    var found =
        devices(
            box.start(withCoreDumps, Sandbox.HOME + "/bin/rigbay", "doctor", "--json").exits(1));

    assertThat(found.get("gpu0").getString("finding")).contains("CL_INVALID_OPERATION");
    assertThat(found.get("gpu1").getString("finding")).contains("results were wrong");
    assertThat(found.get("gpu2").getString("finding")).contains("running a kernel", "crashed");
    assertThat(column(found, "result")).containsExactly("faulty", "faulty", "faulty", "ok");
    assertThat(states()).containsExactly("quarantined", "quarantined", "quarantined", "free");
    assertThat(names(box.work())).isEmpty();
    assertThat(names(box.folder().resolve("tmp"))).isEmpty();
  }

  @Test
  void aHungDriverIsQuarantinedAndItsChildEnded() throws Exception {
    Machine machine = simulated().driver("nvidia", Platform.nvidia(FIRST));
    machine.faults("nvidia", Fault.hang(Stage.CONTEXT));
    box.environment().put("RIGBAY_DOCTOR_TIMEOUT", "1s");
    box.environment().put("RIGBAY_OPEN_TIMEOUT", "0.1s");

    JsonObject found = devices(box.rigbay("doctor", "--json").exits(1)).get("gpu0");

    assertThat(found.getString("quarantine")).contains("no answer in 10 s");
    assertThat(machine.log(Event.Kind.FAULT))
        .isNotEmpty()
        .allMatch(hang -> ProcessHandle.of(hang.pid()).isEmpty());
  }

  @Test
  void aHungChildEndsEvenIfTheDoctorIsKilled() throws Exception {
    Machine machine = simulated().driver("nvidia", Platform.nvidia(FIRST));
    machine.faults("nvidia", Fault.hang(Stage.CONTEXT));
    Child doctor = box.rigbay("doctor");
    Child.eventually("the hang", () -> !machine.log(Event.Kind.FAULT).isEmpty());
    ProcessHandle child =
        ProcessHandle.of(machine.log(Event.Kind.FAULT).get(0).pid()).orElseThrow();

    try {
      doctor.process().destroyForcibly();

      // An orphan may stay a zombie, which has no command.
      Child.eventually("the child to end", () -> child.info().command().isEmpty());
      Child.eventually("the card to be free", () -> states().equals(List.of("free")));
    } finally {
      child.destroyForcibly();
    }
  }

  @Test
  void aPassEndsAFaultsQuarantineButNotAnOperators() throws Exception {
    Machine machine = simulated().driver("nvidia", Platform.nvidia(FIRST, SECOND));
    machine.faults("nvidia", Fault.error(Stage.CONTEXT, -2));
    box.rigbay("quarantine", "add", "gpu1", "--reason", "noisy\u001b[2J fan").exits(0);
    box.rigbay("doctor").exits(1);
    assertThat(box.rigbay("status").exits(0).out())
        .containsPattern("gpu0 +quarantined +nvidia.icd failed")
        .containsPattern("gpu1 +quarantined +noisy")
        .doesNotContain("\u001b");
    box.rigbay("render", "--out=box.png", "--device=gpu").exits(69);

    machine.faults("nvidia");
    assertThat(box.rigbay("doctor").exits(0).out()).containsOnlyOnce("ended by this pass");
    assertThat(states()).containsExactly("free", "quarantined");

    box.rigbay("quarantine", "clear", "gpu1").exits(0);
    assertThat(states()).containsExactly("free", "free");
    assertThat(plainError(box.rigbay("quarantine", "add", "gpu7").exits(2))).contains("gpu0, gpu1");
  }

  @Test
  void aBusyDeviceIsSkipped() throws Exception {
    Machine machine = simulated().driver("nvidia", Platform.nvidia(FIRST));
    box.rigbay("run", "--", "sh", "-c", "echo started; exec cat").prints("started");

    JsonObject found = devices(box.rigbay("doctor", "--json").exits(0)).get("gpu0");

    assertThat(found.getString("result")).isEqualTo("busy");
    assertThat(machine.log(Event.Kind.CONTEXT)).isEmpty();
  }

  @Test
  void aUsersOwnCompilerFlagsNeverQuarantine() throws Exception {
    box.environment().put("POCL_EXTRA_BUILD_FLAGS", "-D__global=__private");

    JsonObject found = failsWithoutQuarantine();

    assertThat(found.getString("advice")).contains("POCL_EXTRA_BUILD_FLAGS");
  }

  @Test
  void aPluginThatRefusesNeverQuarantines() throws Exception {
    simulated().driver("intel", Platform.intel(Card.intel(1)));
    box.environment().put("RIGBAY_QUIRKS_ON", "intel-8681-wrong-values");

    assertThat(failsWithoutQuarantine().getString("advice")).contains("works by itself", "plugin");
  }

  @Test
  void aUsersOwnLimitNeverQuarantines() throws Exception {
    simulated()
        .driver("nvidia", Platform.nvidia(FIRST))
        .faults("nvidia", Fault.error(Stage.CONTEXT, -6));
    List<String> limited = List.of("prlimit", "--as=" + (1L << 40), Sandbox.HOME + "/bin/rigbay");

    JsonObject found = devices(box.start(limited, "doctor", "--json").exits(1)).get("gpu0");

    assertThat(found).containsEntry("result", "failed").doesNotContainKey("quarantine");
    assertThat(found.getString("advice")).contains("address space");
  }

  @Test
  void aCardThatRefusesWhileAStrangerUsesItIsNotQuarantined() throws Exception {
    long stranger = box.start(List.of("sleep", "600")).process().pid();
    simulated()
        .driver("nvidia", Platform.nvidia(FIRST))
        .cuda(FIRST)
        .nvml(new Use(FIRST, 80, 61, Map.of(stranger, 1L << 30)))
        .faults("nvidia", Fault.error(Stage.CONTEXT, -2));

    assertThat(failsWithoutQuarantine().getString("advice")).contains("in use with no lease");
  }

  @Test
  void theSecondTryIsOfTheDriverThatHostsUse() throws Exception {
    Card card = Card.amd(1);
    box.environment().put("RUSTICL_ENABLE", "radeonsi");
    Machine machine =
        simulated()
            .driver("mesa", Platform.rusticl(card.underMesa()))
            .driver("rocm", Platform.amd(card));
    for (Fault fault : List.of(Fault.wrongResults(), Fault.crash(Stage.CONTEXT))) {
      machine.faults("rocm", fault);

      JsonObject found = devices(box.rigbay("doctor", "--json").exits(1)).get("gpu0");

      assertThat(found).containsEntry("result", "faulty");
      assertThat(found.getString("finding")).startsWith("rocm.icd failed");
    }
  }

  @Test
  void aNameThatTwoTypesHaveIsNoHindrance() throws Exception {
    simulated().driver("nvidia", Platform.nvidia(FIRST)).faults("nvidia", Fault.wrongResults());
    configure(
        "[device_type_definitions.dongle]\n[devices.dongle.main]\n[devices.gpu.main]\npci = '%s'\n"
            .formatted(FIRST.pci()));

    assertThat(box.rigbay("doctor").exits(1).out())
        .contains(": faulty", "main: skipped")
        .containsOnlyOnce("for this fault");
    assertThat(plainError(box.rigbay("quarantine", "clear", "main").exits(2)))
        .contains("TYPE/main");
    assertThat(box.rigbay("quarantine", "clear", "gpu/main").exits(0).out())
        .startsWith("gpu/main is no longer quarantined");
    box.rigbay("drain", "gpu/main").exits(0);
    assertThat(box.rigbay("resume", "gpu/main").exits(0).out()).isEqualTo("main is resumed\n");
  }

  @Test
  void aPassOnOnePartEndsNoQuarantineOfTheWholeCard() throws Exception {
    Card whole = Card.intel(1);
    Machine machine = simulated().driver("intel", Platform.intel(whole));
    machine.faults("intel", Fault.wrongResults());
    box.rigbay("doctor").exits(1);
    machine.driver("intel", Platform.intel(whole.tile(0), whole.tile(1))).faults("intel");

    box.rigbay("doctor").exits(0);

    assertThat(states()).containsExactly("quarantined", "quarantined");
    box.rigbay("quarantine", "clear", "gpu0").exits(0);
    assertThat(states()).containsExactly("free", "free");
  }

  @Test
  void clearingAMissingCardDoesNotDenyItsQuarantine() throws Exception {
    Machine machine = simulated().driver("nvidia", Platform.nvidia(FIRST, SECOND));
    configure("[devices.gpu.pulled]\npci = '%s'\n".formatted(FIRST.pci()));
    box.rigbay("quarantine", "add", "pulled").exits(0);
    machine.driver("nvidia", Platform.nvidia(SECOND));

    assertThat(box.rigbay("quarantine", "clear", "pulled").exits(0).out())
        .startsWith("pulled is missing");
    machine.driver("nvidia", Platform.nvidia(FIRST, SECOND));
    assertThat(box.rigbay("quarantine", "clear", "pulled").exits(0).out())
        .startsWith("pulled is no longer quarantined");
  }

  @Test
  void aRejectedPluginIsNoFaultWhateverItsWords() throws Exception {
    simulated().driver("nvidia", Platform.nvidia(FIRST));
    Lamps.jar("1.0.0", "complains", "").writeTo(box.folder().resolve("plugins/lamp.jar"));

    assertThat(box.rigbay("doctor").exits(0).err()).contains("is rejected", "no answer in");
  }

  @Test
  void aDriverThatHangsInDiscoveryIsAFault() throws Exception {
    simulated().driver("nvidia", Platform.nvidia(FIRST)).faults("nvidia", Fault.hang(Stage.LIST));
    // With no device the status is another, and a declared one has no probe that could be late.
    configure("[device_type_definitions.dongle]\n[devices.dongle.one]\n");
    box.environment().put("RIGBAY_PROBE_TIMEOUT", "10s");

    Child doctor = box.rigbay("doctor", "--json").exits(1);

    assertThat(doctor.err()).contains("nvidia.icd", "no answer in 10 s");
    assertThat(column(devices(doctor), "result")).doesNotContain("faulty", "failed");
  }

  private void configure(String text) throws Exception {
    Path config = Files.writeString(box.folder().resolve("config.toml"), text);
    box.environment().put("RIGBAY_CONFIG", config.toString());
  }

  private JsonObject failsWithoutQuarantine() throws Exception {
    JsonObject found =
        json(box.rigbay("doctor", "--json").exits(1)).getArray("devices").getObject(0);
    assertThat(found).containsEntry("result", "failed").doesNotContainKey("quarantine");
    return found;
  }

  private List<String> states() throws Exception {
    return column(devices(box.rigbay("devices", "--json").exits(0)), "state");
  }

  private static List<String> column(Map<String, JsonObject> devices, String key) {
    return devices.values().stream().map(device -> device.getString(key)).toList();
  }
}
