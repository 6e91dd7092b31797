FROM python:3.13-slim AS build
COPY . /src
# pip compiles bytecode as it installs. py-rattler is large, and only `addons demo` uses it.
RUN python -m venv --without-pip /opt/addons \
 && pip --python /opt/addons/bin/python install --no-cache-dir /src \
 && pip --python /opt/addons/bin/python uninstall --yes py-rattler

FROM python:3.13-slim
# The base image ships its standard library without bytecode, and a read-only root could never cache it.
RUN python -c "import compileall, sysconfig; compileall.compile_dir(sysconfig.get_path('stdlib'), quiet=1)"
COPY --from=build /opt/addons /opt/addons
ENV PATH=/opt/addons/bin:$PATH PYTHONUNBUFFERED=1
USER 65532:65532
ENTRYPOINT ["addons"]
CMD ["run"]
