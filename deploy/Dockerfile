# From the repository's root: docker build -f deploy/Dockerfile -t cmeans-lab .
FROM python:3.11-slim

COPY pyproject.toml requirements.txt README.md LICENSE app.py serve.py /source/
COPY cmeans /source/cmeans
COPY pages /source/pages
COPY .streamlit/config.toml /source/.streamlit/
RUN pip install --no-cache-dir /source && rm -r /source

RUN useradd --create-home --uid 10001 lab
USER 10001
WORKDIR /home/lab
ENV NUMBA_CACHE_DIR=/home/lab/kernels \
    MALLOC_ARENA_MAX=2 \
    STREAMLIT_SERVER_HEADLESS=true \
    STREAMLIT_SERVER_ADDRESS=0.0.0.0 \
    STREAMLIT_SERVER_PORT=8501
RUN python -c "from cmeans import engine; engine.warm_up()"

EXPOSE 8501
# On a processor unlike the builder's, the kernels compile once more before the port opens.
HEALTHCHECK --interval=30s --timeout=5s --start-period=180s \
    CMD ["python", "-c", "import os, posixpath, urllib.request; e = os.environ.get; urllib.request.urlopen(posixpath.join('http://127.0.0.1:' + e('STREAMLIT_SERVER_PORT'), e('STREAMLIT_SERVER_BASE_URL_PATH', '').strip('/'), '_stcore/health'), timeout=4)"]
CMD ["cmeans"]
