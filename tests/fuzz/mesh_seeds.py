"""Small files of matrices, meshes and tables, with each variant that a reader tells apart."""

import struct

CORNERS = [(0, 0, 0), (1, 0, 0), (0, 2, 0), (0, 0, 3)]
FACES = [(0, 2, 1), (0, 1, 3), (0, 3, 2), (1, 2, 3)]
CUBE = [(x, y, z) for z in (0, 1) for x, y in ((0, 0), (1, 0), (1, 1), (0, 1))]
FLAT = [x for corner in CORNERS for x in corner]


def rows(points, first=None):
    """A line for each, numbered from `first` if that is given."""
    return "".join(
        " ".join(map(str, point if first is None else (first + k, *point))) + "\n"
        for k, point in enumerate(points)
    )


def matrix_market():
    for kind, body in [
        ("coordinate real general", "% remark\n3 3 5\n1 1 4\n2 2 1.5e1\n3 3 -2\n1 3 .5\n1 3 1\n"),
        ("coordinate integer symmetric", "2 2 3\n1 1 2\n2 1 -1\n2 2 2\n"),
        ("coordinate real skew-symmetric", "2 2 1\n2 1 3\n"),
        ("coordinate pattern general", "2 3 2\n1 1\n2 3\n"),
        ("array real general", "2 2\n1\n2\n3\n4\n"),
        ("array real symmetric", "2 2\n4\n1\n3\n"),
    ]:
        yield f"%%MatrixMarket matrix {kind}\n{body}"


def obj():
    vertices = "".join(f"v {x} {y} {z}\n" for x, y, z in CUBE)
    faces = "f 1 4 3 2\nf 5/1 6/1 7/1 8/1\nf 1//1 2//1 \\\n 6//1 5//1\nf -6 -5 -1 -2\n"
    yield f"# cube\nmtllib a\no a\n{vertices}vt 0 0\nvn 0 0 1\nl 1 2 3\ng b\n{faces}"
    yield f"{vertices}v 0.5 0.2 0 1 0 0\nf 1 2 3 9 4\nf 5 6 7\n".encode("utf-16")


def stl():
    facets = [[CORNERS[k] for k in face] for face in FACES]
    text = "".join(
        "facet normal 0 0 1\nouter loop\n"
        + "".join(f"vertex {x} {y} {z}\n" for x, y, z in facet)
        + "endloop\nendfacet\n"
        for facet in facets
    )
    yield f"solid a\n{text}endsolid a\n"
    packed = (struct.pack("<12x9f2x", *a, *b, *c) for a, b, c in facets)
    yield struct.pack("<80sI", b"solid", 4) + b"".join(packed)


def veg():
    yield (
        f"# corner\n*VERTICES\n4 3 0 0\n{rows(CORNERS, 1)}*ELEMENTS\nTET\n2 4 0\n1 1 2 3 4\n"
        "2, 2, 1, 3, 4\n*MATERIAL a\nENU, 500, 25E5, 0.3\n*MATERIAL b\nMOONEYRIVLIN, 2, 1, 1, 1\n"
        "*MATERIAL c\nORTHOTROPIC_N1, 3, 1, 1, 1, 0.3\n*INCLUDE part\n*REGION\nallElements, a\n"
        "*REGION\nsome, b\n\f*SET some\n1, 2,\n"
    )
    yield f"*VERTICES\n8 3 0 0\n{rows(CUBE, 0)}*ELEMENTS\nCUBIC\n1 8 0\n0 0 1 2 3 4 5 6 7\n"


def tetgen():
    yield f"# nodes\n4 3 0 0\n{rows(CORNERS, 1)}\f1 4 0\n1 1 2 3 4\n"
    yield f"4 3 0 0\n{rows(CORNERS, 0)}\f1 10 1\n0 0 1 2 3 0 0 0 0 0 0 -1\n"
    yield "3 2 1 1\n1 0 0 .5 1\n2 1 0 .5 1\n3 0 1 .5 0\n\f1 3 0\n1 1 2 3\n"


def gmsh():
    def file(version, nodes, elements):
        parts = {b"MeshFormat": version, b"Other": b"1", b"Nodes": nodes, b"Elements": elements}
        return b"".join(b"$%s\n%s\n$End%s\n" % (key, body, key) for key, body in parts.items())

    elements = "2\n1 2 1 1 3 1 2 3\n2 4 1 1 4 1 2 3 4\n"
    yield f"$NOD\n4\n{rows(CORNERS, 1)}$ENDNOD\n$ELM\n{elements}$ENDELM\n"
    elements = b"3\n1 15 0 5\n2 3 2 1 1 1 2 3 4\n3 5 2 2 1 1 2 3 4 5 6 7 8"
    yield file(b"2.2 0 8", f"8\n{rows(CUBE, 1)}".encode(), elements)
    nodes = f"1 4 1 4\n3 1 0 4\n1\n2\n3\n4\n{rows(CORNERS)}".encode()
    yield file(b"4.1 0 8", nodes, b"2 2 1 2\n1 1 1 1\n1 1 2\n3 1 4 1\n2 1 2 3 4")
    for order in "<>":
        mark = b" 1 8\n" + struct.pack(order + "i", 1)
        nodes = b"".join(struct.pack(order + "i3d", k + 1, *CORNERS[k]) for k in range(4))
        elements = struct.pack(order + "10i", 4, 1, 2, 1, 0, 0, 1, 2, 3, 4)
        yield file(b"2.2" + mark, b"4\n" + nodes, b"1\n" + elements)
        nodes = struct.pack(order + "4q3i5q12d", 1, 4, 1, 4, 3, 1, 0, 4, 1, 2, 3, 4, *FLAT)
        elements = struct.pack(order + "4q3i6q", 1, 1, 1, 1, 3, 1, 4, 1, 1, 1, 2, 3, 4)
        yield file(b"4.1" + mark, nodes, elements)


def vtk():
    def start(version, encoding, kind="UNSTRUCTURED_GRID"):
        return f"# vtk DataFile Version {version}\ntitle\n{encoding}\nDATASET {kind}\n"

    points = f"POINTS 8 float\n{rows(CUBE)}"
    cells = "CELLS 3 18\n3 0 1 2\n4 0 1 3 4\n8 0 1 3 2 4 5 7 6\nCELL_TYPES 3\n5\n10\n11\n"
    yield start(2.0, "ASCII") + points + cells + "POINT_DATA 8\n"
    cells = "VERTICES 1 2\n1 0\nLINES 1 4\n3 0 1 2\nPOLYGONS 1 6\n5 0 1 2 3 4\n"
    yield start(3.0, "ASCII", "POLYDATA") + points + cells + "TRIANGLE_STRIPS 1 5\n4 4 5 7 6\n"
    yield start(5.1, "ASCII") + (
        f"FIELD data 1\nTIME 1 1 double\n0.5\n{points}METADATA\nINFORMATION 1\n"
        "NAME L2_NORM_RANGE LOCATION vtkDataArray\nDATA 2 0 3\n\nCELLS 2 4\n"
        "OFFSETS vtktypeint64\n0 4\nCONNECTIVITY vtktypeint64\n0 1 3 4\nCELL_TYPES 1\n10\n"
    )
    offsets = b"2 4\nOFFSETS vtktypeint64\n%s\nCONNECTIVITY int\n" % struct.pack(">2q", 0, 4)
    for cells in b"1 5\n" + struct.pack(">i", 4), offsets:
        yield start(5.1, "BINARY").encode() + (
            b"FIELD f 1\nnames 1 1 string\n\xc3two\nPOINTS 4 double\n%s\nCELLS %s%s\n"
            b"CELL_TYPES 1\n\0\0\0\x0a"
        ) % (struct.pack(">12d", *FLAT), cells, struct.pack(">4i", 0, 1, 2, 3))


def bou():
    yield "1,2,3,\n50, 7 7\n"
    yield "\ufeff4\r\n5\r\n"


def inputs():
    yield "time,lift,tilt\n0,0,0\n0.001,1,\n1.5,1,-0.8\n"
    yield 'A title\r\nTime;"lift";remark\r\n# none\r\n0;0,5;"a ""b"""\r\n\r\n1,25;1;c\r\n'
    yield "t\ttilt\n0\t1e-1\n".encode("utf-16")


def tool_path():
    yield "time,x,y,z\n0,0,0,0.1\n0.002,0,0,0.05\n"
    yield "t;x [m];y;z;qw;qx;qy;qz;opening\n0;0;0;0,06;1;0;0;0;1\n0,002;0;0;0,05;1;1;0;0;0\n"


WRITERS = [matrix_market, obj, stl, veg, tetgen, gmsh, vtk, bou, inputs, tool_path]
