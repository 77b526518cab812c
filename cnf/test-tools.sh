# shellcheck shell=sh
# What the tests need beyond the build. Sourced by ./check, after setup.sh.

# Where the tools that apt lacks go. The tests look there too.
export RIGBAY_TEST_TOOLS="${RIGBAY_TEST_TOOLS:-$HOME/.cache/rigbay-check}"

libraries=/usr/lib/x86_64-linux-gnu

need_test_tools() {
  need ocl-icd-libopencl1 "the OpenCL ICD loader" has_icd_loader
  need_file "$libraries/libpocl.so.2" pocl-opencl-icd
  need_file "$libraries/libRusticlOpenCL.so.1" mesa-opencl-icd
  need_file /usr/lib/oclgrind/liboclgrind-rt-icd.so oclgrind
  need_file /usr/include/CL/cl_icd.h opencl-c-headers
  need_file "$libraries/libGL.so.1" libgl1
  need_file "$libraries/libEGL_mesa.so.0" "libegl1 libegl-mesa0"
  need_file /usr/include/EGL/egl.h libegl-dev
  need_file /usr/include/GL/gl.h libgl-dev
  need_file "$libraries/dri/swrast_dri.so" libgl1-mesa-dri
  need_file "$libraries/libXrandr.so.2" libxrandr2
  need_file "$libraries/libXcursor.so.1" libxcursor1
  need_file "$libraries/libXi.so.6" libxi6
  need_file /usr/share/i18n/locales/en_US locales
  need_command clinfo clinfo
  need_command Xvfb xvfb
  need_command shellcheck shellcheck
  need_file /usr/bin/mypy mypy
  need_file /usr/bin/flake8 flake8
  need_command rpm rpm
  need_command man man-db
  need_command tmux tmux
  need_command setpriv util-linux
  need_command objdump binutils
  need_command ps procps
  need_command git git
  need_command zsh zsh
  need_command xdotool xdotool
  need_command import imagemagick
  need_command lstopo-no-graphics hwloc-nox
}

need_large_test_tools() {
  need_command chromedriver "chromium chromium-driver fonts-dejavu-core"
  need_command blender blender
  need_command promtool prometheus
  need_command systemd-analyze systemd
  need_command mpirun.openmpi openmpi-bin
  need_file "$libraries/openmpi/include/mpi.h" libopenmpi-dev
  need_command mpirun.mpich mpich
  need_file /usr/include/x86_64-linux-gnu/mpich/mpi.h libmpich-dev
  need_file /usr/sbin/slurmctld slurmctld
  need_file /usr/sbin/slurmd slurmd
  need_file /usr/sbin/munged munge
  need_command srun slurm-client
  need_file "$libraries/libigdgmm.so.12" libigdgmm12
  need_file "$libraries/libigc.so.1" libigc1
  need_file "$libraries/libigdfcl.so.1" libigdfcl1
  need_file /usr/lib/wine/wine64 wine64
  need_command x86_64-w64-mingw32-gcc gcc-mingw-w64-x86-64-win32
  need iproute2 ip env PATH="$PATH:/sbin:/usr/sbin" ip -V
  case ${missing_packages:-} in
    *slurm* | *munge* | *prometheus*)
      say "Debian enables the services of Slurm, munge and Prometheus when it installs them."
      say "The tests start their own, on loopback, so you can disable those with systemctl."
      ;;
  esac
}

# from_conda_forge WORDS PACKAGE FOLDER FILE [PLATFORM]: installs into the tools' FOLDER, unless it
# has FILE.
from_conda_forge() {
  prefix=$RIGBAY_TEST_TOOLS/$3
  [ ! -e "$prefix/$4" ] || return 0
  for conda in micromamba mamba conda; do
    if has "$conda"; then
      say "Installing $1 ($2, from conda-forge) into $prefix."
      env ${5:+"CONDA_SUBDIR=$5"} \
        "$conda" create -q -y -p "$prefix" --override-channels -c conda-forge "$2" >&2
      return
    fi
  done
  say "$1 needs micromamba, mamba or conda to install it. Its tests are skipped."
}

# from_debian WORDS PACKAGES FOLDER LIBRARY: unpacks into the tools' FOLDER, unless it has LIBRARY.
# This is for drivers, which once installed would join every program on the machine.
from_debian() (
  prefix=$RIGBAY_TEST_TOOLS/$3
  [ ! -e "$prefix$libraries/$4" ] || return 0
  say "Unpacking $1 ($2, from Debian) into $prefix."
  mkdir -p "$prefix" && cd "$prefix" || return
  # shellcheck disable=SC2086 # The list is split into its names.
  if ! apt-get -qq download $2 >&2; then
    say "$1 could not be downloaded; try apt-get update. Its tests are skipped."
    return 0
  fi
  for package in ./*.deb; do
    dpkg-deb -x "$package" . && rm "$package"
  done
)

# Debian has no build of Intel's CPU runtime or MPI, and Debian 12 none of JDK 25.
install_into_tools_folder() {
  from_debian "Intel's GPU driver" "intel-opencl-icd libze1" intel-gpu libze_loader.so.1
  from_debian "Mesa's Vulkan" "libvulkan1 mesa-vulkan-drivers" vulkan libvulkan_lvp.so
  from_conda_forge "NVIDIA's ICD loader" cuda-opencl nvidia-loader \
    targets/x86_64-linux/lib/libOpenCL.so.1
  from_conda_forge "Intel MPI" impi_rt intel-mpi lib/libmpi.so.12
  from_conda_forge "Intel's OpenCL runtime" intel-opencl-rt intel lib/intel-ocl-cpu/libintelocl.so
  from_conda_forge "a JDK for Windows" openjdk=17 windows-jdk Library/lib/jvm/release win-64
  grep -qs '^JAVA_VERSION="25' /usr/lib/jvm/*/release ||
    from_conda_forge "JDK 25" openjdk=25 jdk25 lib/jvm/release
}
