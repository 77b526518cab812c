package rigbay.core.install;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;
import static rigbay.core.install.FakeInstaller.jar;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.osgi.framework.Version;
import rigbay.api.PluginId;
import rigbay.core.install.InstallPlan.ContainerBundle;
import rigbay.core.install.Rejection.Kind;

class InstallPlanTest {
  private static final String CLASH =
      "this version is already installed with other content; give it a higher Bundle-Version";

  private final FakeInstaller host = new FakeInstaller();
  private final PluginJar one = jar("lamp", "1.0.0");
  private final PluginJar otherOne = jar("lamp", "1.0.0");
  private final PluginJar two = jar("lamp", "2.0.0");
  private final PluginJar library = jar("library", "1.0.0");

  @Test
  void theHighestVersionServes() {
    PluginJar ten = jar("lamp", "10.0.0");
    host.drop("a.jar", one);
    host.drop("b.jar", ten);
    host.drop("c.jar", two);

    assertThat(host.settle()).containsOnly(entry(ten, Path.of("b.jar")));
  }

  @Test
  void eachNameHasItsOwnWinner() {
    host.drop("a.jar", two);
    host.drop("b.jar", library);

    assertThat(host.settle()).containsOnlyKeys(two, library);
  }

  @ParameterizedTest
  @EnumSource
  void aHigherVersionThatFailsLeavesTheLowerServing(Kind kind) {
    host.drop("a.jar", one);
    host.drop("b.jar", two);
    host.failing.put(two, kind);

    assertThat(host.settle()).containsOnlyKeys(one);
    assertThat(host.rejected()).containsExactly("b.jar 2.0.0: it fails");
  }

  @Test
  void aVersionThatPassedElsewhereHasYetToWorkHere() {
    host.add("a.jar", one, one);
    host.add("b.jar", two, two);
    host.failing.put(two, Kind.FINAL);

    assertThat(host.settle()).containsOnlyKeys(one);
  }

  @Test
  void aStartChecksNoKeptVersionBelowTheWinner() {
    host.add("a.jar", one, one);
    host.add("b.jar", two, two);
    host.settle();

    assertThat(host.checked()).containsExactly(two);
  }

  @Test
  void filesOfOneContentShareOneCheck() {
    host.drop("a.jar", one);
    host.drop("b.jar", one);
    host.settle();

    assertThat(host.checked()).containsExactly(one);
    assertThat(host.rejected()).isEmpty();
  }

  @Test
  void aGoodOverwriteReplacesEvenAHigherVersion() {
    host.add("a.jar", one, two);

    assertThat(host.settle()).containsOnlyKeys(one);
  }

  @Test
  void aBadOverwriteLeavesTheKeptVersionServing() {
    host.add("a.jar", two, one);
    host.failing.put(two, Kind.FINAL);

    assertThat(host.settle()).containsOnly(entry(one, Path.of("a.jar")));
  }

  @Test
  void aDamagedOverwriteIsRejectedWithNoCheck() {
    host.add(
        "a.jar",
        new PluginJar("x", Path.of("x"), null, new Rejection("cut short"), "", false),
        one);
    host.settle();

    assertThat(host.checked()).containsExactly(one);
    assertThat(host.rejected()).containsExactly("a.jar : cut short");
  }

  @Test
  void aKeptVersionThatFailsIsListedBesideItsBadOverwrite() {
    host.add("a.jar", two, one);
    host.failing.putAll(Map.of(one, Kind.FINAL, two, Kind.FINAL));
    host.settle();

    assertThat(host.rejected()).containsExactly("a.jar 2.0.0: it fails", "a.jar 1.0.0: it fails");
  }

  @Test
  void aRefusedFileDoesNotServeAlthoughItOncePassed() {
    host.files.add(new PluginFile(Path.of("a.jar"), "", 0, one, new Rejection("untrusted"), one));

    assertThat(host.settle()).isEmpty();
    assertThat(host.rejected()).containsExactly("a.jar 1.0.0: untrusted");
  }

  @Test
  void otherContentUnderAKeptVersionIsRejected() {
    host.drop("a.jar", otherOne);
    host.add("b.jar", one, one);

    assertThat(host.settle()).containsOnlyKeys(one);
    assertThat(host.rejected()).containsExactly("a.jar 1.0.0: " + CLASH);
  }

  @Test
  void anOverwriteUnderTheSameVersionIsRejected() {
    host.add("a.jar", otherOne, one);

    assertThat(host.settle()).containsOnlyKeys(one);
    assertThat(host.rejected()).containsExactly("a.jar 1.0.0: " + CLASH);
  }

  @Test
  void otherContentWaitsUntilItsVersionHasDrained() {
    host.drop("a.jar", one);
    host.settle();
    host.files.clear();
    host.drop("b.jar", otherOne);
    assertThat(host.settle()).isEmpty();

    host.states.remove(one);
    host.circumstances++;

    assertThat(host.settle()).containsOnlyKeys(otherOne);
  }

  @Test
  void rejectedContentDoesNotTakeUpItsVersion() {
    host.drop("a.jar", one);
    host.drop("b.jar", otherOne);
    host.failing.put(one, Kind.FINAL);

    assertThat(host.settle()).containsOnlyKeys(otherOne);
  }

  @Test
  void aJarThatLackedABundleIsTriedAgainWhenOneArrives() {
    host.drop("a.jar", one);
    host.needs.put(one, library);
    assertThat(host.settle()).isEmpty();

    host.drop("b.jar", library);

    assertThat(host.settle()).containsOnlyKeys(one, library);
  }

  @ParameterizedTest
  @EnumSource
  void noRejectionIsRetriedWhileNothingChanges(Kind kind) {
    host.drop("a.jar", one);
    host.failing.put(one, kind);
    host.settle();
    host.settle();

    assertThat(host.checked()).containsExactly(one);
  }

  @ParameterizedTest
  @EnumSource(names = {"FINAL", "HANG"})
  void aJarsOwnFaultIsNotRetriedWhenABundleArrives(Kind kind) {
    host.drop("a.jar", one);
    host.failing.put(one, kind);
    host.settle();
    host.drop("b.jar", library);
    host.settle();

    assertThat(host.checked()).containsExactly(one, library);
  }

  @Test
  void aHangIsRememberedOnlyOfAJarThatHasNeverPassed() {
    host.drop("a.jar", library);
    host.drop("b.jar", one);
    host.add("c.jar", one, one);
    host.settle();

    assertThat(host.checks)
        .containsExactly(
            new InstallPlan.CheckJar(library, Optional.of("stamp of a.jar")),
            new InstallPlan.CheckJar(one, Optional.empty()));
  }

  @Test
  void aVersionThatTheContainerUninstallsGivesWayToTheOneBefore() {
    host.add("a.jar", one, one);
    host.add("b.jar", two, two);
    host.settle();
    host.present.clear();

    assertThat(host.settle()).containsOnlyKeys(one);
    assertThat(host.rejected())
        .containsExactly(
            "b.jar 2.0.0: the container has uninstalled it; touch its file to undo that");
  }

  @Test
  void theContainersHigherVersionWins() {
    host.container.add(shipped("lamp", "2.0.0"));
    host.drop("a.jar", one);

    assertThat(host.settle()).isEmpty();
    assertThat(host.rejected()).isEmpty();
  }

  @Test
  void theContainersLowerVersionLoses() {
    host.container.add(shipped("lamp", "1.0.0"));
    host.drop("a.jar", two);

    assertThat(host.settle()).containsOnlyKeys(two);
  }

  @Test
  void theContainersVersionCountsOnlyOnceItIsAdmitted() {
    host.container.add(new ContainerBundle("lamp", two.version, true, false, Set.of()));
    host.drop("a.jar", one);

    assertThat(host.settle()).containsOnlyKeys(one);
  }

  @Test
  void aCopyOfAShippedJarIsNeitherInstalledNorRejected() {
    host.container.add(shipped("lamp", "1.0.0", one));
    host.drop("a.jar", one);
    host.settle();

    assertThat(host.checked()).isEmpty();
    assertThat(host.rejected()).isEmpty();
  }

  @Test
  void otherContentUnderAShippedVersionIsRejectedEvenIfItOncePassed() {
    host.container.add(shipped("lamp", "1.0.0"));
    host.add("a.jar", one, one);
    host.drop("b.jar", otherOne);
    host.settle();

    assertThat(host.rejected()).containsExactly("a.jar 1.0.0: " + CLASH, "b.jar 1.0.0: " + CLASH);
  }

  @Test
  void aPartOfTheHostIsNeverSwapped() {
    host.container.add(new ContainerBundle("lamp", one.version, false, true, Set.of()));
    host.drop("a.jar", two);
    host.settle();

    assertThat(host.checked()).isEmpty();
    assertThat(host.rejected()).singleElement().asString().endsWith("is never swapped");
  }

  @Property(seed = "12", tries = 300)
  void thePlanEndsWithTheSameWinnersInAnyOrderOfTheFiles(@ForAll long seed, @ForAll long order) {
    FakeInstaller first = randomHost(new Random(seed));
    FakeInstaller second = randomHost(new Random(seed));
    Collections.shuffle(second.files, new Random(order));

    assertThat(second.settle().keySet().stream().map(PluginJar::id))
        .containsExactlyInAnyOrderElementsOf(
            first.settle().keySet().stream().map(PluginJar::id).toList());
  }

  /** Each version has one content, as of two it is the first file's that counts. */
  private static FakeInstaller randomHost(Random random) {
    var made = new FakeInstaller();
    PluginJar needed = jar("library", "1.0.0");
    List<PluginJar> jars = new ArrayList<>(List.of(needed));
    for (String name : List.of("lamp", "seat")) {
      for (String version : List.of("1.0.0", "2.0.0", "3.0.0")) {
        PluginJar jar = jar(name, version);
        jars.add(jar);
        switch (random.nextInt(10)) {
          case 0, 1 -> made.failing.put(jar, Kind.values()[random.nextInt(Kind.values().length)]);
          case 2, 3 -> made.needs.put(jar, needed);
          case 4 -> made.container.add(shipped(name, version, jar));
          case 5 -> made.container.add(shipped(name, version));
          default -> {}
        }
      }
    }
    for (int i = random.nextInt(9); i > 0; i--) {
      PluginJar content = jars.get(random.nextInt(jars.size()));
      PluginJar earlier = jars.get(random.nextInt(jars.size()));
      made.add(i + ".jar", content, new PluginJar[] {null, content, earlier}[random.nextInt(3)]);
    }
    return made;
  }

  private static ContainerBundle shipped(String name, String version, PluginJar... copies) {
    return new ContainerBundle(name, new Version(version), true, true, Set.of(copies));
  }

  @Test
  void eachMajorVersionOfALibraryServes() {
    var installer = new FakeInstaller();
    List<PluginJar> jars = new ArrayList<>();
    for (String version : List.of("1.0.0", "1.1.0", "2.0.0")) {
      var id = new PluginId("wick", version);
      jars.add(
          new PluginJar(version, Path.of("copy"), id, null, "wick/" + version.charAt(0), true));
      installer.drop(version + ".jar", jars.get(jars.size() - 1));
    }

    assertThat(installer.settle()).containsOnlyKeys(jars.get(1), jars.get(2));
  }

  @Test
  void aFileWhoseVersionFailsAtItsWorkFallsBackBeforeAnythingElse() {
    var installer = new FakeInstaller();
    PluginJar jar = FakeInstaller.jar("lamp", "2.0.0");
    installer.add("lamp.jar", jar, jar);
    installer.states.put(
        jar, new JarState.Rejected(new Rejection(Rejection.Kind.AT_WORK, "it fails"), 0));

    assertThat(installer.plan().next()).isEqualTo(new InstallPlan.FallBack(installer.files.get(0)));
  }
}
