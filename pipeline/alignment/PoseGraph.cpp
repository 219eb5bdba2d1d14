#include "pipeline/alignment/PoseGraph.h"

#include "core/Median.h"
#include "pipeline/alignment/SmallMotion.h"

#include <Eigen/SparseCholesky>

namespace rangeloom {
namespace {

Matrix6 informationOf(const PoseEdge& edge)
{
    return Matrix6(edge.information.data());
}

Vector6 residualOf(const PoseEdge& edge, const std::vector<Pose>& poses)
{
    return smallMotionOf(poses[edge.first].inverse() * poses[edge.second] * edge.motion.inverse());
}

// What a small motion in the frame of `pose` is in the frame around it.
Matrix6 adjointOf(const Pose& pose)
{
    Matrix6 adjoint = Matrix6::Zero();
    for (int column = 0; column < 3; ++column) {
        const glm::dvec3 axis = toGlm(pose.axes[column]), swing = glm::cross(positionOf(pose), axis);
        for (int row = 0; row < 3; ++row) {
            adjoint(row, column) = adjoint(3 + row, 3 + column) = axis[row];
            adjoint(row, 3 + column) = swing[row];
        }
    }
    return adjoint;
}

// The information of each given pose, from the larger of the corrections that the edges ask for.
Vector6 trustInGiven(const PoseGraph& graph)
{
    constexpr double surestM = 0.02, surestRad = 0.001;
    constexpr size_t exceptions = 20; // one edge in so many may ask for more
    const auto trust = [&](int first, double surest) {
        std::vector<double> sizes{0};
        for (const PoseEdge& edge : graph.edges)
            sizes.push_back(residualOf(edge, graph.given).segment<3>(first).norm());
        std::sort(sizes.rbegin(), sizes.rend());
        return std::pow(std::max(surest, sizes[sizes.size() / exceptions]), -2);
    };
    const double shift = trust(0, surestM), turn = trust(3, surestRad);
    return {shift, shift, shift, turn, turn, turn};
}

// The normal equations of one Gauss-Newton step, in which each pose moves in its own frame.
class GraphStep {
public:
    explicit GraphStep(const std::vector<bool>& isHeld)
        : m_isHeld(isHeld), m_gradient(Eigen::VectorXd::Zero(6 * std::ssize(isHeld)))
    {
    }

    void addPrior(std::int64_t pose, const Vector6& offset, const Vector6& trust)
    {
        for (int i = 0; i < 6; ++i)
            m_entries.emplace_back(6 * pose + i, 6 * pose + i, trust[i]);
        if (!m_isHeld[pose])
            m_gradient.segment<6>(6 * pose) += trust.cwiseProduct(offset);
    }

    // `motion` is what the poses now make of the edge's.
    void addEdge(const PoseEdge& edge, const Pose& motion, const Vector6& residual, double weight)
    {
        const std::array ends{edge.first, edge.second};
        const std::array<Matrix6, 2> jacobians{-Matrix6::Identity(), adjointOf(motion)};
        for (int a = 0; a < 2; ++a) {
            if (m_isHeld[ends[a]])
                continue;
            const Matrix6 weighted = jacobians[a].transpose() * (weight * informationOf(edge));
            m_gradient.segment<6>(6 * ends[a]) += weighted * residual;
            for (int b = 0; b < 2; ++b) {
                if (!m_isHeld[ends[b]] && ends[a] >= ends[b])
                    addBlock(ends[a], ends[b], weighted * jacobians[b]);
            }
        }
    }

    Eigen::VectorXd solve() const
    {
        Eigen::SparseMatrix<double> hessian(m_gradient.size(), m_gradient.size());
        hessian.setFromTriplets(m_entries.begin(), m_entries.end());
        return -Eigen::SimplicialLDLT<Eigen::SparseMatrix<double>>(hessian).solve(m_gradient);
    }

private:
    // The solver reads only the lower triangle.
    void addBlock(std::int64_t rowPose, std::int64_t columnPose, const Matrix6& block)
    {
        for (int i = 0; i < 6; ++i) {
            for (int j = 0; j < (rowPose == columnPose ? i + 1 : 6); ++j)
                m_entries.emplace_back(6 * rowPose + i, 6 * columnPose + j, block(i, j));
        }
    }

    const std::vector<bool>& m_isHeld;
    std::vector<Eigen::Triplet<double>> m_entries;
    Eigen::VectorXd m_gradient;
};

// A given pose that is much further off than the others must not drag them along.
void addPriors(GraphStep& step, const PoseGraph& graph, const std::vector<Pose>& poses, const Vector6& trust)
{
    constexpr double outlying = 3, leastSize = 1e-4; // times the median; and metres or radians
    constexpr double mostDoubt = 1e3;                // it must still settle what no edge does
    std::vector<Vector6> offsets;
    std::vector<double> shifts, turns;
    for (size_t i = 0; i < poses.size(); ++i) {
        offsets.push_back(smallMotionOf(graph.given[i].inverse() * poses[i]));
        shifts.push_back(offsets[i].head<3>().norm());
        turns.push_back(offsets[i].tail<3>().norm());
    }
    const double usualShift = outlying * median(shifts) + leastSize,
                 usualTurn = outlying * median(turns) + leastSize;
    for (size_t i = 0; i < poses.size(); ++i) {
        const double excess = std::max({1.0, shifts[i] / usualShift, turns[i] / usualTurn});
        step.addPrior(std::int64_t(i), offsets[i], trust / std::min(excess * excess, mostDoubt));
    }
}

} // namespace

PoseEdge PoseEdge::rigid(std::int64_t first, std::int64_t second, const Pose& motion)
{
    constexpr double perSquareM = 1e10, leverM = 10;
    PoseEdge edge{first, second, motion, {}, true};
    for (size_t i = 0; i < 6; ++i)
        edge.information[7 * i] = i < 3 ? perSquareM : perSquareM * leverM * leverM;
    return edge;
}

std::vector<Pose> PoseGraph::solve() const
{
    constexpr int plainSteps = 2, mostSteps = 8; // the first steps believe every edge
    constexpr double outlyingSquared = 25;       // five standard deviations halve an edge's weight
    constexpr double settled = 1e-5;             // metres or radians
    const Vector6 trust = trustInGiven(*this);
    std::vector<Pose> poses = given;
    std::vector<bool> isHeld(given.size());
    for (size_t i = 0; i < given.size(); ++i) {
        poses[i] = heldAt[i].value_or(given[i]);
        isHeld[i] = heldAt[i].has_value();
    }
    for (int round = 0; round < mostSteps; ++round) {
        GraphStep step(isHeld);
        addPriors(step, *this, poses, trust);
        for (const PoseEdge& edge : edges) {
            const Vector6 residual = residualOf(edge, poses);
            const double squared = residual.dot(informationOf(edge) * residual);
            step.addEdge(edge, poses[edge.first].inverse() * poses[edge.second], residual,
                         edge.isCertain || round < plainSteps ? 1 : 1 / (1 + squared / outlyingSquared));
        }
        const Eigen::VectorXd change = step.solve();
        for (std::int64_t i = 0; i < std::ssize(poses); ++i) {
            if (const Vector6 own = change.segment<6>(6 * i); !own.isZero(0))
                poses[i] = poses[i] * poseOf(own);
        }
        if (round >= plainSteps && change.lpNorm<Eigen::Infinity>() < settled)
            break;
    }
    return poses;
}

} // namespace rangeloom
